/** Validates a merge commit with the user's hooks and the task's checks before any branch is updated. */

import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatShellCommand } from "../../agents/tool-calls.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import type { CheckResult } from "../../core/task/task-schemas.ts";
import { getCurrentVerification } from "../../core/task/verification.ts";
import { SecretMasker } from "../../core/text/masking.ts";
import { formatTruncatedList } from "../../core/text/truncate.ts";
import { resolveEnvironment } from "../../engine/projects/projects.ts";
import {
  copyInstalledPackages,
  MERGE_SCRATCH_SUFFIX,
  withScratchWorktree,
} from "../../engine/workspaces/scratch-worktree.ts";
import { buildWorkspaceSpec } from "../../engine/workspaces/workspace-spec.ts";
import type { GitHooks } from "../../git/hooks.ts";
import { commitTree, getTreeId, listChangedPaths } from "../../git/merge-tree.ts";
import { listSkippedPaths } from "../../git/snapshot.ts";
import { listIgnoredFilesToKeep } from "../../git/worktree-removal.ts";
import { runShellCommand } from "../../runner/shell.ts";
import { hasWorktree, openTaskDirectory, type TaskDirectory } from "../../runner/task-directory.ts";
import type { Store } from "../../storage/store.ts";
import type { MergeDependencies } from "./dependencies.ts";
import type { TaskWork } from "./task-work.ts";

type ValidationDependencies = Pick<MergeDependencies, "runtime" | "store" | "workers">;

/** A commit that has not been created yet. The first parent is the tip of the target branch. */
export interface CommitDraft {
  tree: string;
  parents: [string, ...string[]];
  message: string;
}

interface DraftValidationOptions {
  checks: string[];
  hooks: GitHooks | null;
  signal: AbortSignal;
  onStep(step: string): void;
}

interface DraftValidationResult {
  draft: CommitDraft;
  results: CheckResult[];
  notices: string[];
}

export class HookRejectedError extends DomainError {
  readonly result: CheckResult;

  constructor(result: CheckResult) {
    const outcome = "No branch has moved, and the work is kept.";
    super("refused", `Your ${result.command} rejected it. ${outcome} The hook said:\n${result.output}`);
    this.result = result;
  }
}

/**
 * Always includes `pre-commit`, for merges as well as squashes, because the server commits an agent's work without
 * running hooks.
 */
export function listCommitHookNames({ parents }: CommitDraft): string[] {
  return [
    "pre-commit",
    ...(parents.length > 1 ? ["pre-merge-commit"] : []),
    "prepare-commit-msg",
    "commit-msg",
  ];
}

/**
 * Returns a function that runs a command in the task's environment and masks the environment's secrets in the output.
 */
export function createTaskShell(
  deps: Pick<MergeDependencies, "runtime" | "store">,
  { task }: TaskWork,
  signal: AbortSignal,
) {
  const { variables, secrets } = resolveEnvironment(deps.store, task);
  const masker = new SecretMasker(secrets);
  return async (
    command: string,
    { path, sandbox }: Pick<TaskDirectory, "path" | "sandbox">,
  ): Promise<CheckResult> => {
    const result = await runShellCommand(command, {
      cwd: path,
      variables,
      mark: { variable: deps.runtime.markVariable, run: task.id + MERGE_SCRATCH_SUFFIX },
      sandbox,
      timeoutSeconds: deps.store.config.settings["timeouts.command"],
      signal,
    });
    return { ...result, output: masker.maskText(result.output) };
  };
}

export function buildHookCommand({ directory }: GitHooks, name: string, args: string[]): string {
  return formatShellCommand(["git", "-c", `core.hooksPath=${directory}`, "hook", "run", name, "--", ...args]);
}

/**
 * Returns whether the run's checks may have depended on files that git ignores or skips in the worktree, which a merge
 * does not include.
 */
async function mayDependOnIgnoredFiles(store: Store, { task, workspace }: TaskWork): Promise<boolean> {
  const workspaceSpec = buildWorkspaceSpec(store, task);
  const { site: worktreeConfig } = workspaceSpec;
  if (task.worker) return true;
  if (!hasWorktree(workspaceSpec)) return existsSync(worktreeConfig.keptPath);
  const { git } = await openTaskDirectory(workspaceSpec, workspace);
  return (
    (
      await Promise.all([listIgnoredFilesToKeep(git, worktreeConfig, workspace), listSkippedPaths(git)])
    ).flat().length > 0
  );
}

async function hasPassedChecks(
  store: Store,
  work: TaskWork,
  tree: string,
  checks: string[],
): Promise<boolean> {
  const evidence = getCurrentVerification(work.task);
  const hasCheckPassed = (check: string) =>
    evidence?.results.some(({ command, passed }) => command === check && passed);
  if (checks.length === 0) return true;
  if (!evidence || !checks.every(hasCheckPassed) || (await getTreeId(work.git, evidence.commit)) !== tree)
    return false;
  return !(await mayDependOnIgnoredFiles(store, work));
}

/**
 * Writes `message` to `COMMIT_EDITMSG` and returns the path. Must be called before agent code runs in the directory.
 * Never follows an existing symlink.
 */
export async function writeCommitMessageFile({ git }: TaskDirectory, message: string): Promise<string> {
  const file = join(await git.getGitDirectory(), "COMMIT_EDITMSG");
  rmSync(file, { force: true, recursive: true });
  writeFileSync(file, message, { flag: "wx" });
  return file;
}

/**
 * Runs `hooks` on the changes staged in `directory`. Returns the resulting tree and message, both of which the hooks
 * may rewrite.
 */
export async function runCommitHooks(
  directory: TaskDirectory,
  messageFile: string,
  hooks: GitHooks,
  { shell, onStep }: { shell: ReturnType<typeof createTaskShell>; onStep?(step: string): void },
): Promise<Omit<CommitDraft, "parents">> {
  const { git } = directory;
  const argumentsByHook: Record<string, string[]> = {
    "prepare-commit-msg": [messageFile, "message"],
    "commit-msg": [messageFile],
  };
  for (const name of hooks.names) {
    onStep?.(`Running your ${name} hook`);
    const result = await shell(buildHookCommand(hooks, name, argumentsByHook[name] ?? []), directory);
    if (!result.passed) throw new HookRejectedError({ ...result, command: `${name} hook` });
  }
  // Read the file inside the sandbox, because a hook may have replaced it with a symlink.
  const blob = await git.run(["hash-object", "-w", "--no-filters", messageFile]);
  return { message: `${await git.run(["cat-file", "blob", blob])}\n`, tree: await git.run(["write-tree"]) };
}

/**
 * Runs the user's hooks on this machine. Runs the checks on a worker if the task requires worker labels, otherwise
 * locally.
 */
export async function validateDraft(
  deps: ValidationDependencies,
  work: TaskWork,
  initialDraft: CommitDraft,
  options: DraftValidationOptions,
): Promise<DraftValidationResult> {
  const { task, workspace, git } = work;
  const { workers } = deps;
  if (!workers?.requiresWorker(task)) return validateDraftLocally(deps, work, initialDraft, options);
  const validation = await validateDraftLocally(deps, work, initialDraft, { ...options, checks: [] });
  const { tree, parents, message } = validation.draft;
  if (validation.results.length > 0 || (await hasPassedChecks(deps.store, work, tree, options.checks)))
    return validation;
  const checkRequest = {
    ...options,
    commands: options.checks,
    commit: await commitTree(git, tree, parents, message),
  };
  return { ...validation, results: await workers.runChecks(task, workspace, checkRequest) };
}

async function validateDraftLocally(
  deps: ValidationDependencies,
  work: TaskWork,
  initialDraft: CommitDraft,
  options: DraftValidationOptions,
): Promise<DraftValidationResult> {
  const { checks, hooks, signal, onStep } = options;
  const { task, workspace, git } = work;
  const validation: DraftValidationResult = { draft: initialDraft, results: [], notices: [] };
  if (!hooks?.names.length && (await hasPassedChecks(deps.store, work, initialDraft.tree, checks)))
    return validation;

  const shell = createTaskShell(deps, work, signal);
  const { setup } = resolveEnvironment(deps.store, task);
  const commitDraft = ({ tree, parents, message }: CommitDraft) => commitTree(git, tree, parents, message);
  const workspaceSpec = buildWorkspaceSpec(deps.store, task);
  return withScratchWorktree(
    "merge",
    workspaceSpec,
    workspace,
    await commitDraft(initialDraft),
    async (directory) => {
      const messageFile = await writeCommitMessageFile(directory, initialDraft.message);
      if (setup) {
        onStep(`Setting up: ${setup}`);
        const result = await shell(setup, directory);
        if (!result.passed) return { ...validation, results: [result] };
      } else {
        await copyInstalledPackages(workspaceSpec, workspace, directory);
      }
      if (hooks?.names.length) {
        // Give the hooks the same state as `git commit` would: the change staged on top of the target branch.
        await directory.git.run(["reset", "--quiet", "--soft", initialDraft.parents[0]]);
        validation.draft = {
          ...initialDraft,
          ...(await runCommitHooks(directory, messageFile, hooks, { shell, onStep })),
        };
        const rewrittenPaths = await listChangedPaths(git, initialDraft.tree, validation.draft.tree);
        if (rewrittenPaths.length > 0)
          validation.notices.push(
            `Your hooks changed ${formatTruncatedList(rewrittenPaths)} in that commit.`,
          );
        await directory.git.run(["reset", "--quiet", "--hard", await commitDraft(validation.draft)]);
      }
      for (const command of (await hasPassedChecks(deps.store, work, validation.draft.tree, checks))
        ? []
        : checks) {
        onStep(`Checking the merged result: ${command}`);
        validation.results.push(await shell(command, directory));
      }
      return validation;
    },
  );
}

/** Creates the commit, signed if the user's `commit.gpgSign` setting is true. */
export async function commitAsUser(
  { git, repository }: TaskWork,
  { tree, parents, message }: CommitDraft,
): Promise<string> {
  const sign =
    !repository.shadowPath && (await git.tryRun(["config", "--type=bool", "commit.gpgSign"])) === "true";
  return commitTree(git, tree, parents, message, { sign }).catch((error) => {
    if (!sign) throw error;
    throw new DomainError(
      "refused",
      `The commit could not be signed. Unlock your key, then try again. ${getErrorMessage(error)}`,
    );
  });
}
