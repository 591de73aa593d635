import type { FileChange, TaskDiff } from "../contract/views/diffs.ts";
import type { DiffStat } from "../core/task/task-schemas.ts";
import type { Git } from "./git.ts";
import { runCachedGit } from "./git-cache.ts";
import { LITERAL_PATHSPECS_ENV, mergeTrees, reparentCommit } from "./merge-tree.ts";
import { MAX_PATH_ARGUMENT_COUNT } from "./snapshot.ts";

/** A patch that exceeds these limits is omitted from a full diff and must be fetched by path. */
const MAX_FILE_LINE_COUNT = 5000;
const MAX_TOTAL_LINE_COUNT = 30_000;
const MAX_FILE_PATCH_BYTES = 1_000_000;

const STATUS_BY_LETTER: Record<string, FileChange["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** Uses a plumbing command, which the user's diff settings do not affect. */
const DIFF_TREE_ARGS = ["diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv"];

async function listFileChanges(git: Git, from: string, to: string): Promise<FileChange[]> {
  const output = await runCachedGit(
    git,
    [from, to],
    [...DIFF_TREE_ARGS, "-z", "--raw", "--numstat", from, to],
  );
  const fields = output.split("\0").values();
  const readNextField = () => fields.next().value ?? "";
  const files: FileChange[] = [];
  let field = readNextField();
  for (; field.startsWith(":"); field = readNextField()) {
    const status = STATUS_BY_LETTER[field.split(" ")[4]?.[0] ?? ""] ?? "modified";
    const oldPath = status === "renamed" ? readNextField() : null;
    files.push({ path: readNextField(), oldPath, status, binary: false, added: 0, removed: 0, patch: null });
  }
  for (const file of files) {
    const [added, removed] = field.split("\t");
    Object.assign(file, { binary: added === "-", added: Number(added) || 0, removed: Number(removed) || 0 });
    if (file.oldPath !== null) for (const _ of ["old path", "new path"]) readNextField();
    field = readNextField();
  }
  return files;
}

function toDiffStat(files: FileChange[]): DiffStat {
  const sumField = (field: "added" | "removed") => files.reduce((total, file) => total + file[field], 0);
  return { files: files.length, added: sumField("added"), removed: sumField("removed") };
}

export async function getDiffStat(git: Git, from: string, to: string): Promise<DiffStat> {
  return toDiffStat(await listFileChanges(git, from, to));
}

function selectFilesWithinLimits(files: FileChange[]): FileChange[] {
  let totalLineCount = 0;
  return files.slice(0, MAX_PATH_ARGUMENT_COUNT).filter((file) => {
    const lineCount = file.added + file.removed;
    if (lineCount > MAX_FILE_LINE_COUNT || totalLineCount + lineCount > MAX_TOTAL_LINE_COUNT) return false;
    totalLineCount += lineCount;
    return true;
  });
}

/**
 * Splits `output` into one patch per file. Git prints a type change, such as file to symlink, as two patches with the
 * same header.
 */
function splitPatches(output: string): string[] {
  const sections = output ? `${output}\n`.split(/(?<=\n)(?=diff --git )/) : [];
  const byHeader = Map.groupBy(sections, (section) => section.slice(0, section.indexOf("\n")));
  return [...byHeader.values()].map((group) => group.join(""));
}

/** `git` must run outside the worktree, whose `.gitattributes` could mark any changed file as binary. */
export async function getDiff(git: Git, from: string, to: string, onlyPath?: string): Promise<TaskDiff> {
  const allChanges = await listFileChanges(git, from, to);
  const files = onlyPath ? allChanges.filter((file) => file.path === onlyPath) : allChanges;
  const filesWithPatch = onlyPath ? files : selectFilesWithinLimits(files);
  if (filesWithPatch.length > 0) {
    const paths =
      filesWithPatch.length === allChanges.length
        ? []
        : filesWithPatch.flatMap((file) => [file.oldPath ?? [], file.path].flat());
    const command = [...DIFF_TREE_ARGS, "--patch", from, to, "--", ...paths];
    const patches = splitPatches(
      await runCachedGit(git, [from, to], command, { env: LITERAL_PATHSPECS_ENV }),
    );
    for (const [index, file] of filesWithPatch.entries()) {
      const patch = patches[index] ?? "";
      if (onlyPath || patch.length <= MAX_FILE_PATCH_BYTES) file.patch = patch;
    }
  }
  return { stat: toDiffStat(files), files };
}

/** Returns a diffstat followed by the patch, for an agent's prompt. */
export async function getPatchText(git: Git, from: string, to: string): Promise<string> {
  return from === to ? "" : runCachedGit(git, [from, to], [...DIFF_TREE_ARGS, "--stat", "--patch", from, to]);
}

/** Returns the tree of `commit` rebased from `oldBase` onto `newBase`. Conflicting files contain conflict markers. */
export async function rebaseTree(
  git: Git,
  commit: string,
  oldBase: string,
  newBase: string,
): Promise<string> {
  // Reparenting `newBase` onto `oldBase` makes `oldBase` the merge base, whether `newBase` is ahead or behind.
  const reparentedBase = await reparentCommit(git, newBase, [oldBase]);
  return (await mergeTrees(git, commit, reparentedBase)).tree;
}
