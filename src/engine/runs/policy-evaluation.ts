/** Builds a task's `PolicyContext` and evaluates actions with the pure permission policy. */

import { homedir } from "node:os";
import { evaluateAction } from "../../core/policy/evaluate.ts";
import { suggestRule } from "../../core/policy/rules.ts";
import type { PolicyContext } from "../../core/policy/types.ts";
import type { Action } from "../../core/task/action.ts";
import type { Task } from "../../core/task/task.ts";
import { listTaskChecks } from "../../core/task/verification.ts";
import type { RemoteRun } from "../../runner/remote/remote-run.ts";
import { resolveRealPath } from "../../sandbox/resolve-path.ts";
import type { Store } from "../../storage/store.ts";
import type { HookRegistry } from "../hooks/hooks.ts";
import { getEffectivePermission, getEffectiveRestrictions } from "../tasks/task-access.ts";
import { computeSandboxGrants } from "./sandbox-grants.ts";

interface Dependencies {
  store: Store;
  hooks: HookRegistry;
}

function buildPolicyContext(deps: Dependencies, task: Task): PolicyContext {
  const { projects, environments, home } = deps.store;
  const project = projects.get(task.project);
  const setup = environments.get(task.environment ?? project?.environment ?? null)?.setup;
  return {
    level: getEffectivePermission(deps.store, task),
    restrictions: getEffectiveRestrictions(deps, task),
    planning: task.run?.purpose !== "work",
    worktree: resolveRealPath(task.workspace?.checkout ?? home.getWorktreePath(task.id)),
    branch: task.workspace?.branch ?? "",
    userHome: homedir(),
    trustedCommands: [...listTaskChecks(task, project?.check ?? null), ...(setup ? [setup] : [])],
    rules: project?.rules ?? [],
    resolvePath: resolveRealPath,
  };
}

/** `remoteLocation` replaces the local paths for a run on a worker. */
export function evaluateTaskAction(
  deps: Dependencies,
  task: Task,
  action: Action,
  remoteLocation?: RemoteRun["location"],
) {
  const context = { ...buildPolicyContext(deps, task), ...remoteLocation };
  const evaluation = evaluateAction(action, context);
  const { opens: grantedPaths, caveats } = computeSandboxGrants(deps.store, task, evaluation);
  // Suggest no rule if the action needs sandbox grants: later tasks would be allowed by the rule but blocked by their
  // sandboxes.
  const canSuggestRule = evaluation.verdict === "ask" && grantedPaths.length === 0 && caveats.length === 0;
  return {
    verdict: evaluation.verdict,
    reason: [evaluation.reason, ...caveats].join(" "),
    rule: canSuggestRule ? suggestRule(action, context) : null,
    opens: grantedPaths,
  };
}
