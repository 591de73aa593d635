import path from "node:path";
import { isCredentialFile } from "../credential-files.ts";
import {
  createRiskyReadFinding,
  createRiskyWriteFinding,
  createUnknownFinding,
  formatExcerpt,
  type PolicyFinding,
  SAFE_READ_FINDING,
} from "../findings.ts";
import { GUARDED_ENTRIES } from "../guarded-files.ts";
import { analysePathAccess, type PathAccess, resolvePathCandidates, toAbsolutePath } from "../paths.ts";
import type { ShellValue } from "../shell-value.ts";
import type { PolicyContext } from "../types.ts";

const SAFE_DEVICE_PATHS: Record<PathAccess, string[]> = {
  read: ["/dev/null", "/dev/stdin"],
  write: ["/dev/null", "/dev/stdout", "/dev/stderr"],
  replace: [],
};

/**
 * Returns the findings for `access` to the files that `target` names. `directory` is null if the working directory is
 * unknown.
 */
export function analyseTarget(
  access: PathAccess,
  target: ShellValue,
  directory: string | null,
  context: PolicyContext,
): PolicyFinding[] {
  if (target.kind === "literal" && SAFE_DEVICE_PATHS[access].includes(target.text))
    return [SAFE_READ_FINDING];
  const baseDirectory = path.isAbsolute(target.stem) ? path.sep : directory;
  if (baseDirectory !== null && target.kind === "literal") {
    const absolutePath = toAbsolutePath(baseDirectory, target.text);
    // Symlinks under `/proc` and `/dev/fd` would resolve for the server process, not for the agent's process.
    if (/^\/+(proc|dev\/+fd)\//.test(path.normalize(absolutePath)))
      return [createUnknownFilesFinding(access, target)];
    // Git names a file in a revision as `REVISION:PATH`.
    const names = [target.text.replaceAll(":", "/"), ...resolvePathCandidates(absolutePath, context)];
    const findings = analysePathAccess(access, absolutePath, context);
    return access === "read" && names.some(isCredentialFile)
      ? markCredentialRead(findings, target)
      : findings;
  }
  if (baseDirectory !== null && target.kind === "glob") {
    const findings = analyseGlob(access, target, baseDirectory, context);
    return access === "read" && isCredentialGlob(target.text)
      ? markCredentialRead(findings, target)
      : findings;
  }
  return [createUnknownFilesFinding(access, target)];
}

/** Returns whether `pattern` selects dotfiles or names a credential file, as `.e*`, `id_rsa*` and `*.pem` do. */
function isCredentialGlob(pattern: string): boolean {
  const name = path.basename(pattern);
  return name.startsWith(".") || isCredentialFile(name.replaceAll("*", ""));
}

function markCredentialRead(findings: PolicyFinding[], target: ShellValue): PolicyFinding[] {
  return findings.map((finding) => ({ ...finding, credentialFile: target.text }));
}

function createUnknownFilesFinding(access: PathAccess, target: ShellValue): PolicyFinding {
  const files = `files that are only known when it runs (${formatExcerpt(target.text)})`;
  if (access !== "read") return { ...createRiskyWriteFinding(`It changes ${files}.`), varies: true };
  const finding =
    target.kind === "unknown"
      ? createUnknownFinding(`It uses ${files}.`)
      : createRiskyReadFinding(`It reads ${files}.`);
  return { ...finding, varies: true };
}

function analyseGlob(
  access: PathAccess,
  glob: ShellValue,
  directory: string,
  context: PolicyContext,
): PolicyFinding[] {
  const prefixLength = glob.stem.lastIndexOf("/") + 1;
  const literalPrefix = toAbsolutePath(directory, glob.text.slice(0, prefixLength));
  const segments = glob.text.slice(prefixLength).split("/");
  // In many shells `.*` matches `..`.
  const canMatchParent = segments.some((segment) => /^\.(\.$|\.?[*?[])/.test(segment));
  if (access === "read")
    return canMatchParent
      ? [createUnknownFilesFinding(access, glob)]
      : analysePathAccess("read", literalPrefix, context);

  const findings = analysePathAccess("write", literalPrefix, context);
  // A glob can match a symlink, so a wildcard is allowed only in the last segment and only if the access does not
  // follow symlinks.
  if (canMatchParent || access === "write" || segments.length > 1)
    return [...findings, createUnknownFilesFinding(access, glob)];
  if (context.resolvePath(literalPrefix) === context.worktree && canMatchGuardedEntry(segments.join())) {
    return [
      createRiskyWriteFinding(
        `Its wildcard is wide enough to reach git's or an agent's settings (${formatExcerpt(glob.text)}).`,
      ),
    ];
  }
  return findings;
}

function canMatchGuardedEntry(pattern: string): boolean {
  const literalParts = pattern.toLowerCase().split(/[*?[\]]/);
  const prefix = literalParts[0] ?? "";
  const suffix = literalParts.at(-1) ?? "";
  return GUARDED_ENTRIES.map((entry) => entry.replace(/\/.*/, "")).some(
    (name) =>
      name.startsWith(".") === prefix.startsWith(".") && name.startsWith(prefix) && name.endsWith(suffix),
  );
}
