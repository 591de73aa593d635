import type { FileProblem } from "../../contract/views/server.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatTable } from "./table.ts";
import { formatPage } from "./tasks.ts";

function formatProblems(problems: FileProblem[]): string {
  return problems.map(({ file, line, message }) => `${file}:${line}: ${message}`).join("\n");
}

function formatSettingValue(value: unknown): string {
  if (Array.isArray(value)) return value.join(", ");
  if (typeof value !== "object" || value === null) return String(value ?? "");
  return Object.entries(value)
    .map((pair) => pair.join("="))
    .join(" ");
}

export const SERVER_RENDERERS: OutputRenderers = {
  doctor: ({ checks, problems }) =>
    joinParagraphs(
      formatTable(checks.map(({ result, name, message }) => [result, name, message])),
      formatProblems(problems),
    ),
  "problem.list": (page) => formatPage(page, formatProblems(page.items), "Every file reads."),
  "config.show": (settings) =>
    formatTable(
      Object.entries(settings).map(([key, value]) => [key, formatSettingValue(value) || "not set"]),
    ),
  "config.set"(settings, { key = "" }) {
    const [, value] = Object.entries(settings).find(([settingKey]) => settingKey === key) ?? [];
    return value === undefined ? `Saved ${key}.` : `${key} is now ${formatSettingValue(value) || "not set"}.`;
  },
};
