import path from "node:path";
import type { Action } from "../../task/action.ts";
import type { PolicyContext } from "../types.ts";

/** Returns the policy context for the example commands. `resolvePath` assumes a file system without symlinks. */
export function createExampleContext(overrides: Partial<PolicyContext> = {}): PolicyContext {
  return {
    level: "balanced",
    planning: false,
    worktree: "/home/me/wt/T-1",
    branch: "mc/t1/work",
    userHome: "/home/me",
    trustedCommands: [],
    rules: [],
    resolvePath: (target) => path.resolve(target),
    ...overrides,
  };
}

/** Returns the commands in the text of an example file, skipping blank lines and comments. */
export function parseExampleCommands(text: string): string[] {
  return text.split("\n").filter((line) => line !== "" && !line.startsWith("#"));
}

export const createExecuteAction = (command: string, cwd: string | null = null): Action => ({
  kind: "execute",
  command,
  cwd,
});
export const createReadAction = (...paths: string[]): Action => ({ kind: "read", paths });
export const createEditAction = (...paths: string[]): Action => ({ kind: "edit", paths, edits: [] });
