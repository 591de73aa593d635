import { spawnSync } from "node:child_process";
import { readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { truncateMiddle } from "../core/text/truncate.ts";
import { isWithinDirectory } from "../sandbox/bubblewrap.ts";
import { getInheritedVariables } from "../sandbox/environment.ts";

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

function resolvesWithin(directory: string, file: string): boolean {
  return isWithinDirectory(realpathSync(file), realpathSync(directory));
}

/**
 * Returns the repository instruction files `names` as Markdown sections. Skips a symlink that resolves outside
 * `directory`.
 */
export function readInstructionFiles(directory: string, names: string[]): string[] {
  return names.flatMap((name) => {
    const file = join(directory, name);
    if (!isFile(file) || !resolvesWithin(directory, file)) return [];
    return `## The project's ${name}\n\n${truncateMiddle(readFileSync(file, "utf8"))}`;
  });
}

/**
 * Returns an error message if a tracked instruction file at any depth resolves outside `directory`, or else null. For
 * programs that read those files without permission and follow symlinks.
 */
export function findInstructionSymlinkViolation(
  program: string,
  directory: string,
  names: string[],
): string | null {
  const patterns = names.map((name) => `:(glob)**/${name}`);
  const { stdout } = spawnSync("git", ["-c", "core.fsmonitor=", "ls-files", "-z", "--", ...patterns], {
    cwd: directory,
    env: getInheritedVariables(),
    encoding: "utf8",
  });
  const escapingLink = (stdout ?? "")
    .split("\0")
    .find((name) => isFile(join(directory, name)) && !resolvesWithin(directory, join(directory, name)));
  return escapingLink
    ? `${program} would read ${escapingLink} without asking, and that is a link to a file outside the worktree. Remove the link, choose another agent, or give the task full access and no plan.`
    : null;
}
