/** Derives the index columns of a task, used for filtering, sorting and fast listing. */

import {
  canAutoStart,
  getAttentionLabel,
  getBoardColumn,
  getMeanScore,
  isOccupyingSlot,
} from "../../core/task/derived-state.ts";
import {
  findMissionName,
  isArchived,
  isLead,
  isMerged,
  isMission,
  parseTaskNumber,
  type Task,
} from "../../core/task/task.ts";
import type { Ask } from "../../core/task/task-schemas.ts";
import { isVerified } from "../../core/task/verification.ts";
import { isInProgressStatus, isOpenStatus, USER_ASSIGNEE } from "../../core/task/vocabulary.ts";

const MAX_SUMMARY_ASK_TEXT_LENGTH = 4000;

/** Lowercases `text` and removes diacritics, so that searches ignore case and accents. */
export function normalizeForSearch(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function toDescendingTimeKey(time: string): string {
  return String(1e14 - Date.parse(time)).padStart(15, "0");
}

function getUrgencySortKey(task: Task): string {
  if (!isOpenStatus(task.status)) return `3${toDescendingTimeKey(task.movedAt)}`;
  const rank = task.status === "backlog" ? 2 : Number(task.status === "queued");
  const timeKey = task.status === "backlog" ? toDescendingTimeKey(task.createdAt) : task.movedAt;
  return `${rank}${task.priority}${task.due ?? "9999-99-99"}${timeKey}`;
}

/** Returns the dispatch sort key: resuming tasks first, then by priority and age. */
function getQueueSortKey(task: Task): string {
  const isResuming = ["answered", "interrupted", "paused", "lost", "verifying"].includes(task.cause ?? "");
  return `${isResuming ? 0 : 1}${task.priority}${task.movedAt}`;
}

/** Returns the inbox sort key: the daily budget ask first, since that ask blocks all dispatch, then oldest first. */
export function getInboxSortKey(ask: Ask): string {
  return `${ask.cap === "day" ? 0 : 1}${ask.at}${String(parseTaskNumber(ask.task)).padStart(10, "0")}`;
}

export function toIndexRow(task: Task) {
  const searchTerms = [task.id, task.title, ...task.labels, task.agent, getAttentionLabel(task)];
  return {
    num: parseTaskNumber(task.id),
    archived: Number(isArchived(task)),
    lane: getBoardColumn(task),
    status: task.status,
    project: task.project,
    agent: task.agent,
    priority: task.priority,
    source: task.source,
    base: task.workspace?.base ?? task.base,
    parent: task.parent,
    labels: JSON.stringify(task.labels),
    needs: JSON.stringify(task.needs),
    due: task.due,
    updated: task.updatedAt,
    moved: task.movedAt,
    urgency: getUrgencySortKey(task),
    turn: getQueueSortKey(task),
    asks: task.asks.length,
    asked: task.asks.map(getInboxSortKey).sort()[0] ?? null,
    run: task.run?.id ?? null,
    slot: Number(isOccupyingSlot(task)),
    remote: Number(task.run?.isRemote ?? false),
    auto: Number(canAutoStart(task)),
    after: task.after,
    verified: Number(isVerified(task)),
    used: Number(task.usage !== null || isLead(task)),
    limited: task.limit && JSON.stringify(task.limit),
    serverAsk: Number(task.asks.some((ask) => ask.cap ?? ask.link ?? ask.schedule)),
    asleep: Number(
      task.status === "active" &&
        !task.run &&
        task.agent !== USER_ASSIGNEE &&
        (task.runCount > 0 || isLead(task)),
    ),
    inPlace: Number(!task.newBranch),
    mission: findMissionName(task),
    isMission: Number(isMission(task)),
    schedule: task.schedule,
    repeats: task.repeats,
    comparison: task.comparison,
    origin: task.origin,
    score: getMeanScore(task),
    unlearned: Number(task.hasPendingLearnings),
    failed: Number(task.failures.length > 0 && task.kind !== "trial"),
    mentions: task.mentions.filter(({ state }) => state === "pending").length,
    unmerged: Number(
      task.newBranch && Boolean(task.saved?.stat.files) && task.status !== "cancelled" && !isMerged(task),
    ),
    pull: task.pullRequest?.state ?? null,
    // "underway" sorts after every ISO timestamp, so an in-progress task always counts as recent.
    ran: task.runCount === 0 ? null : isInProgressStatus(task.status) ? "underway" : task.updatedAt,
    advising: Number(task.advice?.state === "convening"),
    words: normalizeForSearch(searchTerms.filter(Boolean).join("\n")),
  };
}

function toAskSummary(ask: Ask): Ask {
  return {
    ...ask,
    text: ask.text.slice(0, MAX_SUMMARY_ASK_TEXT_LENGTH),
    ...(ask.action?.kind === "edit" && { action: { ...ask.action, edits: [] } }),
  };
}

/** Returns a copy of `task` without the long text fields that cards do not show. */
export function toTaskSummary(task: Task): Task {
  const results = task.verification?.results.map((result) => ({ ...result, output: "" })) ?? [];
  return {
    ...task,
    prompt: "",
    summary: null,
    notes: [],
    grants: [],
    evidenceNotes: [],
    given: { learnings: [], notes: [] },
    asks: task.asks.map(toAskSummary),
    verification: task.verification && { ...task.verification, results },
  };
}
