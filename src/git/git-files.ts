/**
 * Reads repository state directly from git's files, since spawning git takes milliseconds, or tens of milliseconds in a
 * sandbox. The readers return undefined for unsupported cases, such as a packed ref or a reftable; the caller must then
 * run git.
 */
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  openSync,
  readFileSync,
  realpathSync,
  statSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";

interface GitFileLocation {
  cwd: string;
  gitDir?: string;
}

const MAX_FILE_BYTES = 1_000_000;
const OBJECT_ID_PATTERN = /^[0-9a-f]{40}([0-9a-f]{24})?$/;
const SIMPLE_REF_PATTERN = /^refs\/(heads|remotes)(\/\w[\w+@-]*(\.[\w+@-]+)*)+$/;

export function isObjectId(text: string): boolean {
  return OBJECT_ID_PATTERN.test(text);
}

/** Does not follow symlinks or block on a FIFO, since an agent can write some of git's files. */
export function readGitFile(path: string): string | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    return stats.isFile() && stats.size < MAX_FILE_BYTES
      ? readFileSync(descriptor, "utf8").trimEnd()
      : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function resolveGitDirectory(path: string): string | undefined {
  try {
    return statSync(join(path, "HEAD")).isFile() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Equivalent to `git rev-parse --absolute-git-dir`. */
export function readGitDirectory({ cwd, gitDir }: GitFileLocation): string | undefined {
  const pointer = gitDir ? undefined : readGitFile(join(cwd, ".git"))?.match(/^gitdir: (.+)$/)?.[1];
  return resolveGitDirectory(gitDir ?? resolve(cwd, pointer ?? ".git"));
}

/** Equivalent to `git rev-parse --git-common-dir`. */
export function readCommonDirectory(location: GitFileLocation): string | undefined {
  const gitDirectory = readGitDirectory(location);
  const pointer = gitDirectory && readGitFile(join(gitDirectory, "commondir"));
  return gitDirectory && pointer ? resolveGitDirectory(resolve(gitDirectory, pointer)) : gitDirectory;
}

function readHead(location: GitFileLocation): string | undefined {
  const gitDirectory = readGitDirectory(location);
  return gitDirectory && readGitFile(join(gitDirectory, "HEAD"))?.replace(/^ref: /, "");
}

/** Returns the current branch, null for a detached HEAD, or undefined if git must be run. */
export function readCurrentBranch(location: GitFileLocation): string | null | undefined {
  const head = readHead(location) ?? "";
  if (isObjectId(head)) return null;
  return SIMPLE_REF_PATTERN.test(head) ? head.match(/^refs\/heads\/(.+)/)?.[1] : undefined;
}

/** Returns the commit of `name`, which is `HEAD` or a full ref name. */
export function readLooseRef(location: GitFileLocation, name: string): string | undefined {
  const ref = name === "HEAD" ? (readHead(location) ?? "") : name;
  if (name === "HEAD" && isObjectId(ref)) return ref;
  const commonDirectory = SIMPLE_REF_PATTERN.test(ref) ? readCommonDirectory(location) : undefined;
  const commit = commonDirectory && readGitFile(join(commonDirectory, ref));
  return commit && isObjectId(commit) ? commit : undefined;
}

/**
 * Returns true if no existing ref equals `ref`, is nested under it, or equals its parent path. Returns false if the
 * files are inconclusive.
 */
export function isRefNameAvailable(location: GitFileLocation, ref: string): boolean {
  const commonDirectory = readCommonDirectory(location);
  if (
    !commonDirectory ||
    existsSync(join(commonDirectory, "reftable")) ||
    existsSync(join(commonDirectory, ref))
  )
    return false;
  if (readGitFile(join(commonDirectory, dirname(ref))) !== undefined) return false;
  const packedRefsFile = join(commonDirectory, "packed-refs");
  const packedRefs = existsSync(packedRefsFile) ? readGitFile(packedRefsFile) : "";
  const conflictingEntries = [` ${ref}\n`, ` ${ref}/`, ` ${dirname(ref)}\n`];
  return packedRefs !== undefined && !conflictingEntries.some((name) => `${packedRefs}\n`.includes(name));
}
