import type { SessionUpdate } from "@agentclientprotocol/sdk/unstable";
import type { Action } from "../core/task/action.ts";
import type { EnvironmentVariables } from "../sandbox/environment.ts";
import type { AgentDirectory } from "../sandbox/user-mounts.ts";
import type { RawToolCall } from "./tool-calls.ts";

/**
 * The inputs from which a preset configures its agent. The permission level is omitted: every agent always requests
 * permission, and Mission Control applies the level.
 */
export interface PresetContext {
  cwd: string;
  /** The command that starts the program, without the arguments from `getArgs`. */
  command: string[];
  /** The directory to which the files from `getFiles` are written. Read-only in a sandboxed run. */
  filesDirectory: string;
  /** The agent's environment before the preset's `getVariables` is applied. */
  variables: EnvironmentVariables;
  /** The names of the MCP servers passed to the session. */
  mcpServerNames: string[];
}

/** Vendor-specific data of a session update for which ACP has no field. */
interface UpdateMetadata {
  tokens?: number;
  /** True if the turn has failed, although the agent will report a normal stop reason. */
  hasFailed?: boolean;
}

/**
 * Configures one agent program to comply with the permission model. All agent-specific behaviour belongs here, not in
 * the runner.
 */
export interface AgentPreset {
  title: string;
  /** The npm package that provides the program. Absent for programs bundled with Mission Control. */
  package?: {
    name: string;
    version: string;
    bin: string;
    /** A script in the package to run after installation, since npm runs with `--ignore-scripts`. */
    postInstallScript?: string;
  };
  /** The entry point of a program bundled with Mission Control. */
  program?: "scripted-agent" | "builtin-agent";
  /** The names of the server's variables that the program inherits in the sandbox, with `*` as a wildcard. */
  providerVariables: string[];
  getArgs?(context: PresetContext): string[];
  getVariables?(context: PresetContext): EnvironmentVariables;
  /** Returns the configuration files and launcher scripts to write to `filesDirectory`, keyed by file name. */
  getFiles?(context: PresetContext): Record<string, string>;
  getDirectories?(variables: EnvironmentVariables): AgentDirectory[];
  /** The `_meta` value sent when a session is opened or resumed. */
  sessionMeta?: Record<string, unknown>;
  /** The session mode in which the agent requests permission. Reapplied after each resume. */
  mode?: string;
  /**
   * Returns the reason why the agent would bypass a permission request in `context.cwd`, or null. Given a reason, the
   * agent starts only with full access.
   */
  findSafetyViolation?(context: PresetContext): string | null;
  /** Returns whether the agent's default model `id` belongs to a provider that the user never configured. */
  isUnconfiguredModel?(id: string, context: PresetContext): boolean;
  onAllowed?(action: Action, context: PresetContext): void;
  /** Returns true if the agent would accept the board's MCP server but not load its tools. */
  shouldOmitBoardTools?(context: PresetContext): boolean;
  /**
   * Returns the repository instruction files that the agent skips when repository settings are disabled. Their text is
   * added to the first prompt.
   */
  listSkippedInstructionFiles?(context: PresetContext): string[];
  /**
   * Overrides the conversion of `call` to an action. Returns `"board"` for a board tool, or undefined to use the
   * default conversion.
   */
  toAction?(call: RawToolCall, isPermissionRequest: boolean): Action | "board" | undefined;
  parseUpdateMetadata?(update: SessionUpdate): UpdateMetadata;
  /** Whether the agent passes an embedded PDF to its model. If not, the extracted text is sent. */
  supportsPdf?: boolean;
  /** Returns sign-in instructions for the agent `name`. `program` is the shell-quoted command that starts the agent. */
  formatSignInHint?(program: string, name: string): string;
  /** Matches the error for a rejected API key, for agents that have no dedicated error code. */
  authErrorPattern?: RegExp;
  /** Whether the reported cost restarts from zero when a session is resumed. */
  resetsCostOnResume?: boolean;
}
