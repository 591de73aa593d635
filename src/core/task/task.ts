import type { TaskFailure } from "./failures.ts";
import type { TaskFields } from "./task-fields.ts";
import type {
  Advice,
  Ask,
  Attachment,
  DiffStat,
  EvidenceNote,
  FleetRow,
  Mention,
  ProvidedContext,
  PullRequest,
  Run,
  Scores,
  TaskMerge,
  Usage,
  UsageLimit,
  Verification,
  Workspace,
} from "./task-schemas.ts";
import type { TaskKind } from "./task-traits.ts";
import { USER_ASSIGNEE } from "./vocabulary.ts";

/** A message that has not been sent to the agent yet. `seq` identifies the source event. */
export interface AgentNote {
  seq: number;
  text: string;
  /** Whether the note triggers a turn. If false, the note is sent with the next turn. */
  wakes: boolean;
  attachment?: string;
  /** True if the note contains the updated brief. A newer brief note replaces this note. */
  isBrief?: true;
}

/** The state of a task, derived from its events. */
export interface Task extends TaskFields {
  id: string;
  /** The result of `deriveTaskKind`. Not stored in task files or events, and not returned by the API. */
  kind: TaskKind;
  /** The path of the task file, relative to the home, with forward slashes. */
  file: string;
  /** The revision written in the task file. `seq` is the number of events so far. */
  rev: number;
  seq: number;
  createdAt: string;
  updatedAt: string;
  /** The time of the last status change. `cause` is the reason for that change. */
  movedAt: string;
  cause: string | null;
  /** Whether the title was derived from the prompt, in which case the agent may replace the title. */
  titleIsDerived: boolean;
  /** True if the task was stopped or dismissed. Auto-start skips such a task. */
  held: boolean;
  run: Run | null;
  runCount: number;
  retries: number;
  /** The number of extra turns caused by failed verification. */
  turns: number;
  /** The agent's session, with the cumulative cost reported in that session. */
  session: { id: string; agent: string; cost: number } | null;
  workspace: Workspace | null;
  saved: { commit: string; stat: DiffStat } | null;
  /** The commit at the end of the agent's last turn. Any difference from this commit is an external change. */
  lastSeen: string | null;
  /** Whether the user confirmed that the task may run in the user's checkout. */
  canUseCheckout: boolean;
  asks: Ask[];
  askCount: number;
  notes: AgentNote[];
  /** Single-use approvals that the agent has not consumed yet, keyed by `getActionKey`. */
  grants: { ask: string; key: string }[];
  /** The sandbox grants for approved actions, kept until the run that performs those actions ends. */
  openedPaths: string[];
  /** Whether the latest run was sandboxed. */
  confined: boolean | null;
  /** The remote worker of the latest run, or null. */
  worker: string | null;
  planApproved: boolean;
  /** The texts of the criteria that the acceptance ticked. Undoing the acceptance unticks these criteria. */
  tickedByAcceptance: string[];
  summary: string | null;
  verification: Verification | null;
  /**
   * Non-null if the next run only verifies: `delivery` completes the verification of a delivery, and `again` is a
   * re-verification that the user requested.
   */
  pendingVerify: "delivery" | "again" | null;
  limit: UsageLimit | null;
  /** The number of consecutive usage limits without a delivery. */
  limitCount: number;
  /** The usage when the task's cap was last lifted. */
  budgetBaseline: Usage;
  /** Whether the last run failed permanently. */
  hasFailed: boolean;
  /** Whether the worktree was removed or recreated since the last run, and therefore must be set up again. */
  needsSetup: boolean;
  scores: Scores;
  usage: Usage | null;
  attachments: Attachment[];
  /** Whether the prompt has the sections of a full brief. */
  hasFullBrief: boolean;
  /** The commit that the user last returned for changes. */
  reviewed: string | null;
  merged: TaskMerge | null;
  /** The files left with conflict markers when the base was merged into the task's branch. */
  conflicts: string[];
  pullRequest: PullRequest | null;
  advice: Advice | null;
  mentions: Mention[];
  evidenceNotes: EvidenceNote[];
  given: ProvidedContext;
  /** Whether the learnings of a review have yet to be written. Allows recovery after a crash. */
  hasPendingLearnings: boolean;
  failures: TaskFailure[];
  /** The latest fleet dispatch, or null. */
  launch: { at: string; rows: FleetRow[] } | null;
  /** True if the task is run manually. Only a `start` command assigns such a task to an agent. */
  isManual: boolean;
  /** The number of times that the lead has returned the task since the user last returned it. */
  leadReturns: number;
  /** Whether the task and its descendants are paused. */
  isPaused: boolean;
}

export function parseTaskNumber(id: string): number {
  return Number(id.slice(2));
}

export function isArchived(task: Pick<Task, "file">): boolean {
  return task.file.startsWith("archive/");
}

export function isPlanning(task: Task): boolean {
  return task.mode === "plan" && !task.planApproved;
}

/** Returns the asks that keep `task` in the `waiting` status. */
export function listBlockingAsks(task: Task): Ask[] {
  return task.asks.filter((ask) => ask.kind !== "review" && !ask.edit);
}

/**
 * Returns the name of the mission whose directory contains the task file, or null. Applies to the mission itself and to
 * its operations.
 */
export function findMissionName(task: Pick<Task, "file">): string | null {
  return /^(?:archive\/)?missions\/([^/]+)\//.exec(task.file)?.[1] ?? null;
}

export function isMission(task: Pick<Task, "kind">): boolean {
  return task.kind === "mission";
}

/** Returns whether `task` is an active mission without a commander. */
export function isManuallyRun(task: Task): boolean {
  return (
    task.status === "active" &&
    !task.run &&
    (task.isManual || (task.agent === USER_ASSIGNEE && isMission(task)))
  );
}

/** Returns whether the agent of `task` assigns work to other agents. */
export function isLead(task: Pick<Task, "kind" | "team" | "fleet">): boolean {
  return isMission(task) || task.team !== null || task.fleet !== null;
}

/** Returns whether the children of `task` are merged into the branch of `task`. */
export function shouldMergeChildren(task: Task): boolean {
  return task.newBranch && (isLead(task) || findMissionName(task) !== null);
}

export function isMerged({ merged, saved }: Pick<Task, "merged" | "saved">): boolean {
  return merged !== null && merged.work === saved?.commit;
}
