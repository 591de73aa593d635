/** The interface between the engine and a runner. All arguments and results are serializable data. */

import type { AgentConnector } from "../agents/connectors.ts";
import type { AgentPrompt } from "../agents/prompt-blocks.ts";
import type { AgentLaunchSpec } from "../agents/registry.ts";
import type { OpenedSession, SessionListener, TurnResult } from "../agents/session.ts";
import type { TranscriptLine } from "../core/history/transcript.ts";
import type { PolicyContext } from "../core/policy/types.ts";
import type { CheckResult, Usage, Workspace } from "../core/task/task-schemas.ts";
import type { PermissionLevel } from "../core/task/vocabulary.ts";
import type { SavedWork } from "../git/save.ts";
import type { WorktreeConfig } from "../git/worktree.ts";
import type { EnvironmentVariables } from "../sandbox/environment.ts";

/** A task's worktree configuration, workspace and sandbox settings. */
export interface WorkspaceSpec {
  site: WorktreeConfig;
  workspace: Workspace | null;
  lastSaved: string | null;
  /** Null disables the sandbox. `variables` holds the names of the additional variables to inherit. */
  sandbox: { home: string; opened: string[]; variables: string[]; readable?: string[] } | null;
}

export interface RunSpec extends WorkspaceSpec {
  run: string;
  /** The name of the environment variable that marks this home's processes. */
  markVariable: string;
  /** True for a read-only run: a plan or an audit. */
  planning: boolean;
  lastSeen: string | null;
  needsSetup: boolean;
  level: PermissionLevel;
  launch: AgentLaunchSpec;
  /** Actions that are denied at every permission level. */
  restrictions?: string[];
  connectors?: AgentConnector[];
  variables: EnvironmentVariables;
  setup: string | null;
  resume: { id: string; cost: number } | null;
  board: { url: string; token: string } | null;
  startSeconds: number;
  commandSeconds: number;
}

/** The paths against which the permission policy evaluates a run's actions. */
export type RunLocation = Pick<PolicyContext, "worktree" | "userHome" | "resolvePath">;

export interface RunListener extends SessionListener {
  /** `position` is the line's sequence number, provided by remote runs, which survive a server restart. */
  onTranscriptLine(line: TranscriptLine, position?: number): void;
  onActivity(activity: string): void;
  /** Called if the agent process exits between turns. */
  onDeath(failure: Error): void;
}

/**
 * Call the methods sequentially, in declaration order. Only `interrupt`, `isAlive` and `abort` may be called at any
 * time.
 */
export interface Run {
  /** Creates or reuses the worktree, and runs the set-up command in a new worktree. */
  prepare(): Promise<{ workspace: Workspace; confined: boolean; saved: SavedWork | null; worker?: string }>;
  /** Starts the agent and opens its session. */
  open(): Promise<OpenedSession>;
  /**
   * Returns a patch of the external changes to the working directory since the agent's last turn, or null if there are
   * none.
   */
  getExternalChanges(): Promise<string | null>;
  /** Returns the task's full diff, for an auditor. */
  getPatch(): Promise<string>;
  prompt(prompt: AgentPrompt): Promise<TurnResult>;
  takeUsage(): Usage | null;
  /** Cancels the current turn, after which `prompt` resolves. */
  interrupt(): void;
  /** The liveness check on which the renewal of the run's lease depends. */
  isAlive(): Promise<boolean>;
  /** Commits the current work without terminating the agent. */
  checkpoint(): Promise<SavedWork | null>;
  /** Kills every process of the run, then commits the work. Returns null if the workspace was never prepared. */
  close(): Promise<SavedWork | null>;
  /** Requires saved work, from `close` or from the `prepare` of a read-only run. */
  runChecks(commands: string[]): Promise<{ results: CheckResult[]; saved: SavedWork }>;
  /** Makes any pending call reject promptly. The caller must still call `close`. */
  abort(): void;
}

export interface CommitPendingOptions {
  /** True if the changes come from an interrupted run, not from the user. */
  afterRun?: boolean;
  /** For a read-only run, the commit to which changes are reverted. */
  revertTo?: string;
  /** Releases the branch after the commit. */
  release?: boolean;
}

export interface Runner {
  start(spec: RunSpec, listener: RunListener): Run;
  /** Kills the processes left running by an earlier server process. */
  killOrphanProcesses(markVariable: string): Promise<void>;
  /** Commits the uncommitted changes in a working directory that has no active run. */
  commitPendingChanges(
    workspaceSpec: WorkspaceSpec,
    options: CommitPendingOptions,
  ): Promise<SavedWork | null>;
  /**
   * Removes a worktree whose work is saved. Returns the directory that holds files that are on no branch, or null if
   * there are none.
   */
  removeWorktree(workspaceSpec: WorkspaceSpec): Promise<string | null>;
}
