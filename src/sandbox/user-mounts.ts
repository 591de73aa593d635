/** Sandbox mounts for the user's home directory: replaces caches and hides credentials. */
import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { CREDENTIAL_PATHS } from "../core/agents/sandbox-restrictions.ts";
import type { WorktreeConfig } from "../git/worktree.ts";
import { isWithinDirectory, type SandboxMount } from "./bubblewrap.ts";
import { findOnPath } from "./environment.ts";
import { resolveRealPath } from "./resolve-path.ts";

/** A directory in which an agent stores its state. A sandboxed run gets a private directory mounted at `path`. */
export interface AgentDirectory {
  path: string;
  /** Entries of the user's real directory to mount read-only. */
  settings?: string[];
  /** Entries to mount read-write, so that the agent can refresh its credentials. */
  credentials?: string[];
}

/**
 * Cache paths, relative to the user's home directory, and the program that uses each. A tool cannot create its cache
 * directory inside the sandbox, so the directories of installed tools are created beforehand.
 */
const TOOL_BY_CACHE_PATH = {
  ".cache": "sh",
  ".npm": "npm",
  ".yarn/berry": "yarn",
  ".local/share/pnpm/store": "pnpm",
  ".bun/install/cache": "bun",
  ".cargo/registry": "cargo",
  ".cargo/git": "cargo",
  "go/pkg": "go",
  ".nuget/packages": "dotnet",
  ".m2/repository": "java",
  ".m2/wrapper": "java",
  ".gradle": "java",
};
const TOOL_SETTINGS_PATHS = [".gradle/gradle.properties", ".gradle/init.d"];
/** Cached programs that test suites require but do not download themselves. */
const CACHED_PROGRAM_PATHS = [".cache/ms-playwright", ".cache/puppeteer", ".cache/Cypress"];

export function ensureCacheDirectories(): void {
  if (!existsSync(homedir())) return;
  for (const [name, tool] of Object.entries(TOOL_BY_CACHE_PATH)) {
    const path = join(homedir(), name);
    if (!existsSync(path) && findOnPath(tool)) mkdirSync(path, { recursive: true });
  }
}

/** A cache contains executable code, so a project's runs share caches with each other but not with the user. */
export function buildCacheMounts(home: string, worktreeConfig: WorktreeConfig): SandboxMount[] {
  const cacheRoot = join(home, "state", "caches", basename(worktreeConfig.shadowPath, ".git"));
  return [
    ...Object.keys(TOOL_BY_CACHE_PATH).map(
      (name): SandboxMount => ({
        kind: "replace",
        path: join(homedir(), name),
        source: join(cacheRoot, name),
      }),
    ),
    ...[...CACHED_PROGRAM_PATHS, ...TOOL_SETTINGS_PATHS].map(
      (name): SandboxMount => ({ kind: "read", path: join(homedir(), name) }),
    ),
  ];
}

/**
 * A credential path stays hidden if only an ancestor is in `grantedPaths`, and is read-only if it is granted itself.
 */
export function buildCredentialMounts(grantedPaths: string[], requiredPaths: string[]): SandboxMount[] {
  const resolvedGrants = grantedPaths.map(resolveRealPath);
  return Object.keys(CREDENTIAL_PATHS)
    .map((name) => join(homedir(), name))
    .filter(
      (path) =>
        existsSync(path) &&
        !requiredPaths.some(
          (requiredPath) => isAbsolute(requiredPath) && isWithinDirectory(requiredPath, path),
        ),
    )
    .map((path) => ({ kind: resolvedGrants.includes(resolveRealPath(path)) ? "read" : "hide", path }));
}
