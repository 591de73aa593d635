import type { Comparison, MergeStatus, RewindPointView } from "../../contract/views/merge.ts";
import { describeDiffStat, describeUsage } from "../../core/history/describe-event.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatDetails, formatTable, indentText } from "./table.ts";
import { formatLocalTime, formatTaskSummary } from "./tasks.ts";

const PUSH_STATE_LABELS = {
  no: "not pushed",
  yes: "up to date",
  behind: "lacks the latest work",
  diverged: "has other commits",
};

function formatMergeStatus(status: MergeStatus): string {
  const { id, merged, behind, remote, setback: mergeFailure } = status;
  const detailsText = formatDetails({
    Branch: status.branch,
    Base: status.isPlainFolder ? "the project's folder" : status.base,
    Behind: behind > 0 && pluralize(behind, "commit"),
    Remote: remote && `${remote}, ${PUSH_STATE_LABELS[status.pushed]}`,
    Uncommitted: status.uncommitted.join(", "),
    Conflicts: status.conflicts.join(", "),
    Unresolved: status.unresolved.join(", "),
    "Brings along": status.carries.map((task) => task.id).join(", "),
    "Would conflict with": status.clashes.map((task) => `${task.id} (${task.files.join(", ")})`).join("; "),
    "Not tried against":
      status.untried > 0 && `${pluralize(status.untried, "more open task")} with the same files`,
    Now: status.step,
  });
  const hasConflicts = status.conflicts.length + status.unresolved.length > 0;
  const failures = mergeFailure?.results.filter(({ passed }) => !passed) ?? [];
  return joinParagraphs(
    merged ? `${id} is merged into ${merged.into}.` : `${id} is not merged.`,
    detailsText,
    status.obstacle,
    hasConflicts && `Have its agent resolve that with \`missionctl task resolve ${id}\`.`,
    !merged &&
      !hasConflicts &&
      !status.obstacle &&
      !mergeFailure &&
      !status.step &&
      `It does not conflict with its base. Merge it with \`missionctl task merge ${id}\`.`,
    mergeFailure?.text,
    ...failures.map(({ command, output }) => `${command}\n${indentText(output)}`),
  );
}

function formatTurnTable(points: RewindPointView[]): string {
  const rows = points.map(({ turn, commit, at, agent, stat, isCurrent, summary, asked }) => [
    `${turn ?? "aside"}${isCurrent ? " *" : ""}`,
    commit.slice(0, 7),
    formatLocalTime(at),
    agent,
    describeDiffStat(stat),
    turn === 0 ? "The start" : (summary ?? asked),
  ]);
  return formatTable([["TURN", "COMMIT", "ENDED", "AGENT", "CHANGES", "WHAT"], ...rows]);
}

function formatComparison({ id, title, kept, rivals: candidates }: Comparison): string {
  const unstarted = candidates.filter(({ status }) => status === "backlog");
  const rows = candidates.map((task) => [
    task.id,
    task.agent,
    task.id === kept ? `${task.state}, kept` : task.state,
    task.checks && `${task.checks.passed}/${task.checks.total}`,
    task.usage && describeUsage(task.usage),
    task.stat && `${task.seconds} s`,
    task.stat && describeDiffStat(task.stat),
  ]);
  return joinParagraphs(
    `${id}  ${title}`,
    formatTable([["ID", "AGENT", "STATE", "CHECKS", "USED", "TIME", "CHANGES"], ...rows]),
    unstarted.length > 0 &&
      `Start them with ${unstarted.map((task) => `\`missionctl task start ${task.id}\``).join(" and ")}.`,
    !kept &&
      unstarted.length < candidates.length &&
      "Read one with `missionctl task diff ID`, and keep one with `missionctl compare keep ID`.",
  );
}

export const MERGE_RENDERERS: OutputRenderers = {
  "task.merge": ({ id, status, title }) =>
    joinParagraphs(
      `${id}  ${status}  ${title}`,
      "Its work is merged.",
      status === "review" && `It is still yours to accept: \`missionctl task accept ${id}\`.`,
    ),
  "merge.status": formatMergeStatus,
  "task.update": (task) =>
    joinParagraphs(
      formatTaskSummary(task),
      `It has all of ${task.base} now. \`missionctl merge status ${task.id}\` shows what is left to do.`,
    ),
  "task.resolve": (task) =>
    joinParagraphs(
      formatTaskSummary(task),
      task.column === "working"
        ? `It has all of ${task.base} now, and is back at work.`
        : `It has all of ${task.base} now, and nothing is left to resolve.`,
    ),
  "task.commit": (task) =>
    joinParagraphs(formatTaskSummary(task), `Committed as ${task.commit?.slice(0, 7)}.`),
  "task.push": ({ branch, remote }) => `Pushed ${branch} to ${remote}.`,
  "task.turns": ({ items }) =>
    items.length > 0
      ? `${formatTurnTable(items)}\n\n* is where the files are now.`
      : "It has had no turn yet.",
  "task.rewind": (task) =>
    joinParagraphs(
      formatTaskSummary(task),
      `Its files are at ${task.commit?.slice(0, 7)}. \`missionctl task turns ${task.id}\` lists the later work, which is kept.`,
    ),
  "compare.add": formatComparison,
  "compare.show": formatComparison,
  "compare.keep": formatComparison,
};
