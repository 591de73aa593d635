import type { EnvironmentView, ProjectView } from "../../contract/views/projects.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatDetails, formatRemovedMessage, indentText } from "./table.ts";
import { formatPage } from "./tasks.ts";

function formatProject({
  name,
  path,
  base,
  agent,
  environment,
  check,
  auditor,
  rules,
  writable,
  variables,
}: ProjectView): string {
  const detailsText = formatDetails({
    Project: name,
    Path: path,
    Base: base,
    Agent: agent,
    Environment: environment,
    Check: check,
    Auditor: auditor,
    Writable: writable.join(", "),
    Variables: variables.join(", "),
  });
  return rules.length > 0 ? `${detailsText}\nAlways allowed:\n${indentText(rules.join("\n"))}` : detailsText;
}

function formatEnvironment({ name, variables, secrets, setup, copy }: EnvironmentView): string {
  const pairs = Object.entries(variables).map((pair) => pair.join("="));
  return formatDetails({
    Environment: name,
    Variables: pairs.join(" "),
    Secrets: secrets.join(", "),
    "Set-up": setup,
    Copies: copy.join(", "),
  });
}

export const PROJECT_RENDERERS: OutputRenderers = {
  "project.add": formatProject,
  "project.edit": formatProject,
  "project.list": (page) =>
    formatPage(
      page,
      joinParagraphs(...page.items.map(formatProject)),
      "No projects. Add one with `missionctl project add PATH`.",
    ),
  "project.remove": formatRemovedMessage,
  "project.branches": ({ items }) => items.join("\n"),
  "project.suggest": ({ items }) => items.map(({ path }) => path).join("\n"),
  "environment.set": formatEnvironment,
  "environment.list": (page) =>
    formatPage(
      page,
      joinParagraphs(...page.items.map(formatEnvironment)),
      "No environments. Add one with `missionctl environment set NAME`.",
    ),
  "environment.remove": formatRemovedMessage,
};
