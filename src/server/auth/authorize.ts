/**
 * Decides whether a principal may call an operation. The lifecycle also limits each command by its actor, since a
 * command can come from a file edit or an agent without passing through an operation.
 */

import type { CallerKind, RunRole } from "../../contract/operation.ts";
import type { TokenScope } from "../../contract/scopes.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { createTokenForbiddenError, findUserOnlyReason } from "../../core/lifecycle/token-authorization.ts";
import { canAutoStart } from "../../core/task/derived-state.ts";
import type { Task } from "../../core/task/task.ts";
import { isInProgressStatus, isOpenStatus } from "../../core/task/vocabulary.ts";
import type { HookRegistry } from "../../engine/hooks/hooks.ts";
import { hasToolRole } from "../../engine/runs/roles.ts";
import type { RunDriver } from "../../engine/runs/run-driver.ts";
import { listPreReviewDependents, listTaskLineage } from "../../engine/tasks/related-tasks.ts";
import { listAncestorTasks, listDescendantTasks } from "../../engine/tasks/task-tree.ts";
import type { Store } from "../../storage/store.ts";
import type { Principal } from "./principal.ts";

/** What an operation or route requires of its caller. */
export interface AccessRequirement {
  name: string;
  caller: CallerKind;
  /** The scope that admits a named token. Without one, no named token is admitted. */
  scope?: TokenScope;
  /** The role that a run needs. */
  role?: RunRole;
}

/** What a call acts on. */
interface Resource {
  /** Returns the existing tasks that the call changes or adds a child to. Throws if one does not exist. */
  listTasks(): Task[];
  /** Whether the input asks to start the task that it creates. */
  startsTask: boolean;
}

function assertTokenScope(grantedScopes: readonly TokenScope[], requiredScope: TokenScope | undefined): void {
  if (!requiredScope) throw createTokenForbiddenError("do this");
  if (!grantedScopes.includes(requiredScope))
    throw new DomainError(
      "forbidden",
      `This token lacks the scope \`${requiredScope}\`. Make one that has it: \`missionctl token add NAME --scope ${requiredScope}\`.`,
    );
}

/** Returns true if an agent would act on a change to `task` without further action by the user. */
function canTriggerAgent(store: Store, task: Task): boolean {
  if ([task, ...listAncestorTasks(store, task)].some(({ status }) => isInProgressStatus(status))) return true;
  // An edit can reassign the task from the user to an agent, so `agent` is ignored.
  return store.config.settings["autoStart.enabled"] && canAutoStart({ ...task, agent: null });
}

/**
 * Checks the token's access to `task` and all related tasks. A parent instructs its children and reads their results,
 * so controlling one task controls the others.
 */
function assertTaskAccess(store: Store, task: Task, scopes: readonly TokenScope[]): void {
  const restrictedTask = [...listTaskLineage(store, task), ...listPreReviewDependents(store, task)].find(
    (relatedTask) => isOpenStatus(relatedTask.status) && findUserOnlyReason(relatedTask),
  );
  if (restrictedTask)
    throw createTokenForbiddenError(
      `direct work that involves ${restrictedTask.id}, as that ${findUserOnlyReason(restrictedTask)}`,
    );
  if (canTriggerAgent(store, task)) assertTokenScope(scopes, "run");
}

/**
 * Throws if an in-progress descendant of `task` has an open ask, because a stop cascades to descendants and would
 * dismiss their asks.
 */
function assertCanStop(store: Store, task: Task): void {
  const taskWithOpenAsk = listDescendantTasks(store, task).find(
    ({ status, asks }) => isInProgressStatus(status) && asks.length > 0,
  );
  if (taskWithOpenAsk)
    throw createTokenForbiddenError(
      `stop ${task.id} while ${taskWithOpenAsk.id}, which is part of it, has an open ask`,
    );
}

export class Authorizer {
  private readonly deps: { store: Store; hooks: HookRegistry };

  constructor(deps: Authorizer["deps"]) {
    this.deps = deps;
  }

  /**
   * Throws a `forbidden` error unless `principal` may call `operation` on `resource`. Without `resource`, checks only
   * what does not depend on the input, so that a request can be refused before its body is read.
   */
  authorize(principal: Principal, operation: AccessRequirement, resource?: Resource): void {
    if (operation.caller === "anyone") return;
    if (principal.kind === "anonymous") throw new DomainError("unauthorized", "This needs a token.");
    if (principal.kind === "run") this.authorizeRun(principal.driver, operation);
    else if (operation.caller === "run")
      throw new DomainError("forbidden", "This is an agent's tool, and needs its run's token.");
    else if (principal.kind === "token") this.authorizeToken(principal.scopes, operation, resource);
  }

  private authorizeRun(driver: RunDriver, { caller, role }: AccessRequirement): void {
    if (caller !== "run")
      throw new DomainError("forbidden", "A run's token cannot do this. Only the person can.");
    if (!hasToolRole(this.deps.hooks, driver.scope.getTask(), role))
      throw new DomainError("forbidden", "This run has no such tool.");
  }

  private authorizeToken(
    scopes: readonly TokenScope[],
    { name, scope }: AccessRequirement,
    resource?: Resource,
  ): void {
    assertTokenScope(scopes, scope);
    if (!resource || scope === "read") return;
    if (resource.startsTask) assertTokenScope(scopes, "run");
    for (const task of resource.listTasks()) {
      // Stopping a task is safe regardless of the task's permission.
      if (name === "task.stop") assertCanStop(this.deps.store, task);
      else assertTaskAccess(this.deps.store, task, scopes);
    }
  }
}
