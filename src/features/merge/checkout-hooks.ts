/**
 * Runs the user's git hooks around a branch update. The server runs the hooks instead of git, so that they have a
 * timeout, can be aborted, and are sandboxed: a hook such as `npm install` executes the agent's merged code.
 */

import { rm } from "node:fs/promises";
import { join } from "node:path";
import { formatShellCommand } from "../../agents/tool-calls.ts";
import type { CheckResult } from "../../core/task/task-schemas.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { buildScratchConfig } from "../../engine/workspaces/scratch-worktree.ts";
import { buildWorkspaceSpec } from "../../engine/workspaces/workspace-spec.ts";
import type { BranchUpdate } from "../../git/branch-move.ts";
import { affectsHooks, findInstalledHooks } from "../../git/hooks.ts";
import { listChangedPaths } from "../../git/merge-tree.ts";
import { createSandbox, getTaskTempDirectory } from "../../runner/task-sandbox.ts";
import { buildHookCommand, createTaskShell, HookRejectedError } from "./commit-validation.ts";
import type { MergeDependencies } from "./dependencies.ts";
import type { TaskWork } from "./task-work.ts";

const TRANSACTION_HOOK = "reference-transaction";

interface CheckoutHookOptions {
  squash: boolean;
  skipHooks?: boolean;
  signal: AbortSignal;
  onStep(step: string): void;
}

export async function createCheckoutHookRunner(
  deps: Pick<MergeDependencies, "runtime" | "store">,
  work: TaskWork,
  move: BranchUpdate,
  options: CheckoutHookOptions,
) {
  const { repository, git, task, workspace } = work;
  const { checkoutGit: holder, branch, from, to, isUnborn } = move;
  // A sandboxed `holder` is a task's worktree, not the user's checkout.
  const checkout = holder && !holder.location.wrapCommand && !repository.shadowPath ? holder : null;
  const path = checkout?.location.cwd ?? repository.root;
  const requestedHooks = [
    ...(options.skipHooks ? [] : [TRANSACTION_HOOK]),
    ...(checkout ? ["post-merge"] : []),
  ];
  const hooks = await findInstalledHooks(repository, requestedHooks);
  const areHooksUnchanged =
    !checkout ||
    hooks.names.length === 0 ||
    !affectsHooks(repository, hooks, await listChangedPaths(git, from, to));
  const shell = createTaskShell(deps, work, options.signal);

  /**
   * Builds a command that pipes the ref update to the hook directly, because `git hook run` cannot pass stdin before
   * git 2.40.
   */
  function buildTransactionCommand(state: "prepared" | "committed" | "aborted"): string {
    const update = `${isUnborn ? "0".repeat(to.length) : from} ${to} refs/heads/${branch}`;
    return `${formatShellCommand(["echo", update])} | ${formatShellCommand([join(hooks.directory, TRANSACTION_HOOK), state])}`;
  }

  async function runHook(name: string, command: string): Promise<CheckResult> {
    const workspaceSpec = buildWorkspaceSpec(deps.store, task);
    const worktreeConfig = buildScratchConfig(workspaceSpec.site, "merge");
    const sandbox = await createSandbox(
      { ...workspaceSpec, site: worktreeConfig },
      { ...workspace, checkout: path },
    );
    const tempDirectory = getTaskTempDirectory(deps.store.home.root, worktreeConfig.id);
    options.onStep(`Running your ${name} hook`);
    const result = await shell(command, { path, sandbox }).finally(() =>
      rm(tempDirectory, { recursive: true, force: true }).catch(() => {}),
    );
    const caveat = sandbox && `It ran in the sandbox, where it can write only the files in ${path}.`;
    return { ...result, command: `${name} hook`, output: joinParagraphs(result.output, caveat) };
  }

  async function runPostMoveHook(name: string): Promise<string[]> {
    if (!areHooksUnchanged)
      return [`Your ${name} hook was not run, as this merge changes your hooks or a file that they name.`];
    const command =
      name === TRANSACTION_HOOK
        ? buildTransactionCommand("committed")
        : buildHookCommand(hooks, name, [options.squash ? "1" : "0"]);
    const result = await runHook(name, command).catch(() => null);
    return result?.passed ? [] : [`It is merged, but your ${name} hook failed. ${result?.output ?? ""}`];
  }

  return {
    hasHooks: hooks.names.length > 0,

    async beforeMove(): Promise<void> {
      if (!hooks.names.includes(TRANSACTION_HOOK)) return;
      const result = await runHook(TRANSACTION_HOOK, buildTransactionCommand("prepared"));
      if (!result.passed) throw new HookRejectedError(result);
    },

    async afterFailure(): Promise<void> {
      if (hooks.names.includes(TRANSACTION_HOOK))
        await runHook(TRANSACTION_HOOK, buildTransactionCommand("aborted")).catch(() => {});
    },

    /** Runs the post-update hooks and returns notices for the user. */
    async afterMove(): Promise<string[]> {
      // Set `ORIG_HEAD`: hooks compare against that ref, and `git reset ORIG_HEAD` undoes the merge.
      if (!isUnborn) await checkout?.tryRun(["update-ref", "ORIG_HEAD", from]);
      const notices: string[] = [];
      for (const name of hooks.names) notices.push(...(await runPostMoveHook(name)));
      return notices;
    },
  };
}
