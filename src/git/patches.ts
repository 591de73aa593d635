/** Reads many small diffs with one git process, since spawning git takes far longer than a small diff. */
import type { Git } from "./git.ts";

export interface FilePatch {
  path: string;
  patch: string | null;
}

/** Separates the diffs in the output. No patch line consists of only a commit ID. */
const COMMIT_HEADER_PATTERN = /(?<=^|\n)[\da-f]{40,64}(?:\n|$)/;

/** Git quotes a path that contains a quote or control character, in a format that is mostly JSON-compatible. */
function unquotePath(path: string): string {
  return path.startsWith('"') ? JSON.parse(path) : path;
}

function parseFilePatches(output: string): FilePatch[] {
  const [listing = "", ...sections] = output.split(/(?<=\n)(?=diff --git )/);
  // Git prints a type change, such as file to symlink, as two patches with the same header.
  const patches = [...Map.groupBy(sections, (section) => section.slice(0, section.indexOf("\n"))).values()];
  return listing
    .split("\n")
    .filter(Boolean)
    .map((line, index) => ({
      path: unquotePath(line.slice(line.lastIndexOf("\t") + 1)),
      patch: patches[index]?.join("") ?? null,
    }));
}

/** Returns the zero-context patches of each range, excluding deleted files. Throws if any range cannot be read. */
export async function listPatchesByRange(
  git: Git,
  ranges: { from: string; to: string }[],
): Promise<FilePatch[][]> {
  const output = await git.run(
    [
      ...["-c", "core.bigFileThreshold=1m", "diff-tree", "--stdin", "--always", "-r", "--raw", "--unified=0"],
      ...["--find-renames", "--diff-filter=d", "--no-ext-diff", "--no-textconv"],
    ],
    { input: ranges.map(({ from, to }) => `${to} ${from}\n`).join("") },
  );
  const diffs = output.split(COMMIT_HEADER_PATTERN).slice(1);
  if (diffs.length !== ranges.length) throw new Error("git diff-tree did not return one diff per range.");
  return diffs.map(parseFilePatches);
}
