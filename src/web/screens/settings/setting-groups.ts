/** The key, label and hint of a setting that has no dedicated screen. */
import type { SettingKey } from "../../../core/settings/settings.ts";

export type SettingDescriptor = [key: SettingKey, label: string, hint: string];

export const GENERAL_SETTING_GROUPS: Record<string, SettingDescriptor[]> = {
  Defaults: [
    ["defaults.project", "Default project", "For a task that names none."],
    ["defaults.agent", "Default agent", "For a task whose project names none."],
    [
      "defaults.permission",
      "Default permission",
      "For a task that you add. Full access is given one task at a time.",
    ],
    ["editor", "Editor", "The command that opens a folder, such as `code`."],
  ],
  Board: [
    ["autoStart.enabled", "Auto-start", "Start backlog tasks as slots come free."],
    ["autoStart.holdForReview", "Hold for review", "Pause auto-start while Review is over its limit."],
    ["limits.working", "Working limit", "Cards in Working before the column turns red."],
    ["limits.review", "Review limit", "Cards in Review before the column turns red."],
  ],
  Runs: [
    ["limits.running", "Runs at once", "The rest queue. With 0, nothing starts."],
    ["limits.idle", "Idle agents", "Kept alive while they wait for you. More resume faster but use memory."],
    [
      "limits.turns",
      "Tries at the checks",
      "Times that failing checks send work back before it goes to Review.",
    ],

    ["sandbox.enabled", "Sandbox", "Confine runs with bubblewrap wherever it works."],
  ],
};

export const ADVANCED_SETTING_GROUPS: Record<string, SettingDescriptor[]> = {
  "Missions and teams": [
    ["missions.fleet", "Starting fleet", "Terminals for a mission that has no operations yet."],
    ["missions.maxWorkers", "Largest fleet", "Terminals, commander included, unless you choose a size."],
    ["missions.maxOperations", "Operations", "Tasks that agents may create under one mission or team task."],
    ["missions.maxDepth", "Depth", "Levels of tasks that agents may create under one."],
    ["missions.staleDays", "Stale after", "Days without activity before lint calls a mission stale."],
    ["missions.archiveDays", "Archive after", "Days after a mission ends before lint says to archive it."],
  ],
  "In each prompt": [
    ["learnings.budget", "Learnings", "Characters, at most. With 0, none are given."],
    ["knowledge.budget", "Knowledge", "Characters of notes, at most."],
  ],
  Recovery: [
    ["limits.retries", "Retries", "Times that a task is retried after its agent dies or stalls."],
    ["timeouts.agentStart", "Agent start time-out", "Seconds that an agent may take to start."],
    ["timeouts.command", "Command time-out", "Seconds that a check or a set-up command may take."],
    ["timeouts.lease", "Lease", "Seconds without a sign of life before a run is stalled."],
    ["timeouts.renew", "Lease renewal", "Seconds between renewals; at most a third of the lease."],
    ["timeouts.silence", "Silence", "Seconds that an agent may be silent with no command running."],
  ],
  "Worktree upkeep": [
    [
      "worktrees.closedHours",
      "Keep when closed",
      "Hours that a done or cancelled task keeps its worktree. Its branch stays.",
    ],
    [
      "worktrees.idleHours",
      "Keep when idle",
      "Hours for an untouched task in Review or Backlog. It comes back when needed.",
    ],
    [
      "worktrees.keptDays",
      "Keep build output",
      "Days after its worktree is removed, if the branch has the work.",
    ],
    [
      "worktrees.keptMegabytes",
      "Kept files",
      "Megabytes from removed worktrees before you are asked about them.",
    ],
  ],
  Server: [["port", "Port", "Tried first, from the next start."]],
};
