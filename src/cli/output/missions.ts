import type { MissionCard, MissionView, TextFile } from "../../contract/views/missions.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatDetails, formatTable, indentText } from "./table.ts";
import { formatAsk, formatLocalTime, formatPage } from "./tasks.ts";

function formatMissionState({ stage, state, archived, progress }: MissionCard): string {
  const needsYou = state === "waiting" || (stage === "active" && Boolean(progress.statuses.waiting));
  const notes = [
    needsYou ? "needs you" : !["backlog", "active", "running", "done", "cancelled"].includes(state) && state,
    archived && "archived",
  ].filter(Boolean);
  return notes.length > 0 ? `${stage} (${notes.join(", ")})` : stage;
}

function formatGoalCount({ goals }: MissionCard): string {
  return goals.total > 0 ? `${goals.met}/${goals.total} met` : "";
}

function formatMissionSummary(mission: MissionView): string {
  const fields = [
    mission.name,
    mission.id,
    formatMissionState(mission),
    formatGoalCount(mission),
    mission.title,
  ];
  return joinParagraphs(fields.filter(Boolean).join("  "), ...mission.asks.map((ask) => formatAsk(ask)));
}

function formatCriteria({ criteria, results, evidenceNotes }: MissionView): string[] {
  return criteria.map(({ text, check, evidence, met }, index) => {
    const result = results.find(({ command }) => command === check);
    const notes = [
      check && `${check}: ${result ? (result.passed ? "passed" : "failed") : "not run"}`,
      evidence && `Evidence: ${evidence}`,
      ...evidenceNotes
        .filter(({ criterion }) => criterion === text)
        .map((note) => `${note.by}: ${note.text}`),
    ];
    return [
      `${index + 1}. [${met ? "x" : " "}] ${text}`,
      ...notes.flatMap((note) => (note ? indentText(indentText(note)) : [])),
    ].join("\n");
  });
}

function formatSection(title: string, text: string): string {
  return text && `${title}:\n${indentText(text)}`;
}

function formatMissionDetails(mission: MissionView): string {
  const { name, operations, logConflicts } = mission;
  const conflictLines = logConflicts.map(
    ({ field, log, dossier }) => `${field} in the log: ${log}\n${field} in the dossier: ${dossier}`,
  );
  return joinParagraphs(
    `${name}  ${mission.id}  ${mission.title}`,
    formatDetails({
      State: formatMissionState(mission),
      Priority: mission.priority,
      Project: mission.project,
      Fleet: mission.fleet,
      Needs: mission.links.map(({ id, state }) => `${id} (${state})`).join(", "),
      Branch: mission.branch,
      Folder: mission.folder,
    }),
    mission.prompt !== mission.title && mission.prompt,
    formatSection(`Done when (${formatGoalCount(mission)})`, formatCriteria(mission).join("\n")),
    formatSection(
      "Operations",
      formatTable(operations.map(({ id, state, agent, title }) => [id, state, agent, title])),
    ),
    formatSection("Lint", mission.lint.map(({ text }) => text).join("\n")),
    conflictLines.length > 0 &&
      formatSection(
        "Conflict",
        `${conflictLines.join("\n")}\n-> missionctl mission resolve ${name} log|dossier`,
      ),
    ...mission.asks.map((ask) => formatAsk(ask)),
  );
}

function formatProgress({ progress: { total, statuses } }: MissionCard): string {
  return total > 0 ? `${statuses.done ?? 0}/${total} done` : "";
}

export function formatMissionTable(missions: MissionCard[]): string {
  const rows = missions.map((mission) => [
    mission.name,
    mission.id,
    formatMissionState(mission),
    mission.priority,
    formatGoalCount(mission),
    formatProgress(mission),
    mission.lint.length || "",
    mission.title,
  ]);
  return formatTable([["NAME", "ID", "STATE", "PRIORITY", "GOALS", "OPERATIONS", "LINT", "TITLE"], ...rows]);
}

const formatFileContent = ({ text }: TextFile) => text.replace(/\n$/, "");
const formatSavedMessage = ({ file }: TextFile) => `Saved ${file}.`;

export const MISSION_RENDERERS: OutputRenderers = {
  "mission.add": (mission) =>
    joinParagraphs(formatMissionSummary(mission), `Its folder is ${mission.folder}.`),
  "mission.show": formatMissionDetails,
  "mission.move": formatMissionSummary,
  "mission.tick": formatMissionSummary,
  "mission.rename": formatMissionSummary,
  "mission.archive": formatMissionSummary,
  "mission.unarchive": formatMissionSummary,
  "mission.resolve": formatMissionSummary,
  "mission.list": (page) =>
    formatPage(
      page,
      formatMissionTable(page.items),
      "No missions. Add one with `missionctl mission add NAME TEXT`.",
    ),
  "mission.names": ({ items }) =>
    formatTable(
      items.map(({ name, id, stage, archived }) => [name, id, stage, archived ? "archived" : ""]),
    ) || "No missions.",
  "mission.delete": ({ name, deleted, branches, kept }) =>
    joinParagraphs(
      `Deleted ${name} and ${pluralize(deleted.length - 1, "operation")}.`,
      formatSection("Its work is on", branches.join("\n")),
      formatSection("Its files are in", kept.join("\n")),
    ),
  "mission.timeline": (page) =>
    formatPage(
      page,
      formatTable(page.items.map(({ at, task, by, text }) => [formatLocalTime(at), task, by, text])),
      "Nothing has happened yet.",
    ),
  "mission.lint": (page) =>
    formatPage(
      page,
      formatTable(page.items.map(({ name, rule, text }) => [name, rule, text])),
      "Nothing to report.",
    ),
  "mission.files": (page) =>
    formatPage(
      page,
      formatTable(
        page.items.map(({ path, bytes, updatedAt }) => [
          formatLocalTime(updatedAt),
          pluralize(bytes, "byte"),
          path,
        ]),
      ),
      "No documents. Add one with `missionctl mission write NAME PATH TEXT`.",
    ),
  "mission.read": formatFileContent,
  "mission.dossier": formatFileContent,
  "mission.page": formatFileContent,
  "mission.write": formatSavedMessage,
  "mission.revise": formatSavedMessage,
  "mission.save": formatSavedMessage,
};
