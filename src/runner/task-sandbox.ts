/** Determines the mounts of a task's sandbox. */

import { lstatSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import type { Workspace } from "../core/task/task-schemas.ts";
import type { CommandWrapper, Git } from "../git/git.ts";
import {
  createWorkspaceGit,
  getRepository,
  getWorkingDirectory,
  type WorktreeConfig,
} from "../git/worktree.ts";
import {
  createBwrapWrapper,
  getSandboxSupport,
  isWithinDirectory,
  type SandboxMount,
} from "../sandbox/bubblewrap.ts";
import type { EnvironmentVariables } from "../sandbox/environment.ts";
import type { AgentDirectory } from "../sandbox/user-mounts.ts";
import { buildCacheMounts, buildCredentialMounts, ensureCacheDirectories } from "../sandbox/user-mounts.ts";
import { selectAllowedVariables } from "../sandbox/variable-allowlist.ts";
import type { WorkspaceSpec } from "./runner.ts";

/** Matches the ref directory that holds only one task's branch. */
const TASK_REF_DIRECTORY_PATTERN = /^refs\/heads\/(mc|missionctl)\/t\d+(-\d+)?$/;

interface AgentSandboxOptions {
  readOnly: boolean;
  /** A directory in the home. The replacements of `directories` are its siblings, with a numeric suffix. */
  stateDirectory: string;
  filesDirectory: string;
  directories: AgentDirectory[];
  /** The credential paths that the agent needs to reach its model. */
  credentialPaths: string[];
}

export interface Sandbox {
  /** Returns the `variables` that the default allowlist, the project or `extraNames` permits. */
  filterVariables(variables: EnvironmentVariables, extraNames?: string[]): EnvironmentVariables;
  createAgentWrapper(options: AgentSandboxOptions): CommandWrapper;
  /** Wraps checks and the set-up command. */
  wrapCommand: CommandWrapper;
  /** Wraps Mission Control's git commands, the only commands that may update a branch other than the task's own. */
  wrapGitCommand: CommandWrapper;
}

export function getTaskTempDirectory(home: string, id: string): string {
  return join(home, "state", "tmp", id);
}

function toMounts(kind: "read" | "write", paths: string[]): SandboxMount[] {
  return paths.map((path) => ({ kind, path }));
}

/**
 * Creates `paths`, since only an existing directory can be mounted and git removes a ref directory once its refs are
 * packed.
 */
function ensureDirectories(paths: string[]): string[] {
  for (const path of paths) mkdirSync(path, { recursive: true });
  return paths;
}

/**
 * Returns a function that lists the mounts needed by `git commit`. Validates the git directory, since the worktree's
 * `.git` file is untrusted.
 */
async function prepareCommitMounts(
  worktreeConfig: WorktreeConfig,
  workspace: Workspace,
  commonDirectory: string,
) {
  if (workspace.checkout) return () => [];
  const gitDirectory = await createWorkspaceGit(worktreeConfig, workspace).getGitDirectory();
  if (dirname(gitDirectory) !== join(commonDirectory, "worktrees"))
    throw new Error(`${worktreeConfig.worktreePath} is not a worktree of ${worktreeConfig.projectPath}.`);
  // By writing these files, a run could make the user's git execute arbitrary commands.
  const pointerFiles = ["commondir", "gitdir", "config.worktree"].map((name) => join(gitDirectory, name));
  writeFileSync(join(gitDirectory, "config.worktree"), "", { flag: "a" });
  const [infoDirectory = "", packDirectory = ""] = ensureDirectories(
    ["info", "pack"].map((name) => join(commonDirectory, "objects", name)),
  );
  // A partial clone fetches packs on demand. In other repositories the packs hold existing history, which no agent
  // needs to modify.
  const isPartialClone = readdirSync(packDirectory).some((name) => name.endsWith(".promisor"));
  const refDirectory = dirname(`refs/heads/${workspace.branch}`);
  return (isInternalGit: boolean): SandboxMount[] => {
    const canUpdateRefs =
      isInternalGit || (worktreeConfig.newBranch && TASK_REF_DIRECTORY_PATTERN.test(refDirectory));
    const refDirectories = canUpdateRefs
      ? ensureDirectories([join(commonDirectory, refDirectory), join(commonDirectory, "logs", refDirectory)])
      : [];
    // Git ignores `.lock` files, so `keep.lock` prevents an external `git gc` from removing the mounted directory.
    const missingLockFiles = refDirectories
      .map((directory) => join(directory, "keep.lock"))
      .filter((path) => worktreeConfig.newBranch && !lstatSync(path, { throwIfNoEntry: false }));
    for (const path of missingLockFiles) writeFileSync(path, "", { flag: "wx" });
    return [
      ...toMounts("write", [
        join(commonDirectory, "objects"),
        join(commonDirectory, "lfs"),
        gitDirectory,
        ...refDirectories,
      ]),
      ...toMounts("read", [
        ...pointerFiles,
        infoDirectory,
        ...(isPartialClone || isInternalGit ? [] : [packDirectory]),
      ]),
    ];
  };
}

function buildAgentMounts({
  stateDirectory,
  filesDirectory,
  directories,
}: AgentSandboxOptions): SandboxMount[] {
  ensureDirectories(directories.map(({ path }) => path));
  return [
    { kind: "write", path: stateDirectory },
    { kind: "read", path: filesDirectory },
    ...directories.flatMap(({ path, settings = [], credentials = [] }, index): SandboxMount[] => [
      { kind: "replace", path, source: `${stateDirectory}-${index + 1}` },
      ...settings.map((name): SandboxMount => ({ kind: "read", path: join(path, name) })),
      ...credentials.map((name): SandboxMount => ({ kind: "write", path: join(path, name) })),
    ]),
  ];
}

/** Returns null if sandboxing is disabled or unavailable. */
export async function createSandbox(
  workspaceSpec: WorkspaceSpec,
  workspace: Workspace,
): Promise<Sandbox | null> {
  const { sandbox: sandboxConfig, site: worktreeConfig } = workspaceSpec;
  const { bwrap } = sandboxConfig ? await getSandboxSupport() : { bwrap: null };
  if (!sandboxConfig || !bwrap) return null;
  const { home } = sandboxConfig;
  const workingDirectory = getWorkingDirectory(worktreeConfig, workspace);
  const commonDirectory = await getRepository(worktreeConfig).getCommonDirectory();
  ensureCacheDirectories();
  const getCommitMounts = await prepareCommitMounts(worktreeConfig, workspace, commonDirectory);
  // Excludes `/`, which would expose the host's /proc, and paths in the home or working directory, which a run could
  // replace with a symlink.
  const grantedPaths = sandboxConfig.opened.filter(
    (path) => path !== "/" && !isWithinDirectory(path, home) && !isWithinDirectory(path, workingDirectory),
  );
  const requiredPaths = [home, homedir(), process.execPath, ...(process.env.PATH ?? "").split(delimiter)];

  // Mounts are computed per command, since directories may be created or removed between commands.
  const createWrapper =
    (getExtraMounts: () => SandboxMount[]): CommandWrapper =>
    (command) => {
      const mounts: SandboxMount[] = [
        { kind: "replace", path: "/tmp", source: getTaskTempDirectory(home, worktreeConfig.id) },
        { kind: "hide", path: home },
        ...buildCacheMounts(home, worktreeConfig),
        // Mounted explicitly, so that these paths stay read-only when an ancestor directory is granted.
        ...toMounts("read", [
          worktreeConfig.projectPath,
          commonDirectory,
          join(home, "adapters"),
          workingDirectory,
          join(workingDirectory, ".git"),
        ]),
        ...toMounts("read", sandboxConfig.readable ?? []),
        ...getExtraMounts(),
      ];
      return createBwrapWrapper(bwrap, mounts, [...requiredPaths, worktreeConfig.projectPath])(command);
    };
  const getWritableMounts = (isInternalGit: boolean) => [
    ...toMounts("write", [...grantedPaths, workingDirectory]),
    ...getCommitMounts(isInternalGit),
  ];
  return {
    filterVariables: (variables, extraNames = []) =>
      selectAllowedVariables(variables, [...sandboxConfig.variables, ...extraNames]),
    createAgentWrapper: (options) =>
      createWrapper(() => [
        ...buildAgentMounts(options),
        ...(options.readOnly ? [] : getWritableMounts(false)),
        ...buildCredentialMounts([...grantedPaths, ...options.credentialPaths], requiredPaths),
      ]),
    wrapCommand: createWrapper(() => [
      ...getWritableMounts(false),
      ...buildCredentialMounts(grantedPaths, requiredPaths),
    ]),
    // Credentials stay visible, since Git LFS and partial clones need them to fetch.
    wrapGitCommand: createWrapper(() => getWritableMounts(true)),
  };
}

/**
 * Returns git for the task's working directory. A sandboxed agent can write the worktree's git files, so git also runs
 * in the sandbox.
 */
export function createSandboxedGit(
  workspaceSpec: WorkspaceSpec,
  workspace: Workspace,
  sandbox: Sandbox | null,
): Git {
  return createWorkspaceGit(
    workspaceSpec.site,
    workspace,
    workspace.checkout ? undefined : sandbox?.wrapGitCommand,
  );
}
