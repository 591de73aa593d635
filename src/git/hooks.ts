/** Finds the user's git hooks. Uses the hooks of the user's checkout, never those of a task's worktree. */
import { accessSync, constants, readFileSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import type { GitRepository } from "./repository.ts";

/** Matches the configuration files of hook managers. */
const HOOK_CONFIG_FILE_PATTERN = /^(\.pre-commit-config\.ya?ml|\.?lefthook(-local)?\.\w+|\.overcommit\.yml)$/;

export interface GitHooks {
  directory: string;
  /** The names of the installed hooks. */
  names: string[];
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export async function findInstalledHooks(
  repository: GitRepository,
  requestedNames: string[],
): Promise<GitHooks> {
  const directory = await repository.git.getGitPath("hooks");
  // The user's global hooks do not apply to a non-git directory.
  return {
    directory,
    names: repository.shadowPath ? [] : requestedNames.filter((name) => isExecutable(join(directory, name))),
  };
}

/**
 * Returns whether changing `paths` could alter hook behaviour: a path is in the hooks' top-level directory, configures
 * a hook manager, or is linked to or referenced by a hook.
 */
export function affectsHooks(
  { root }: GitRepository,
  { directory, names }: GitHooks,
  paths: string[],
): boolean {
  const [topDirectory] = relative(root, directory).split("/");
  const files = names.map((name) => realpathSync(join(directory, name)));
  const tokens = [...files, ...files.flatMap((file) => readFileSync(file, "utf8").match(/[\w./@-]+/g) ?? [])];
  const listPathSuffixes = (token: string) =>
    token.split("/").map((_, start, parts) => parts.slice(start).join("/"));
  const referencedPaths = new Set(tokens.flatMap(listPathSuffixes));
  return paths.some(
    (path) =>
      HOOK_CONFIG_FILE_PATTERN.test(path) || path.split("/")[0] === topDirectory || referencedPaths.has(path),
  );
}
