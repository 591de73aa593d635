/** Executes an agent's actions on other tasks. No action exceeds the agent's own access. */

import type { AgentRegistry } from "../../agents/registry.ts";
import type { ParsedOperationInput } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import { listCriterionChecks } from "../../core/task/criteria.ts";
import type { Actor } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import type { TaskFields } from "../../core/task/task-fields.ts";
import { listTaskChecks } from "../../core/task/verification.ts";
import { getStricterPermission, isMorePermissive } from "../../core/task/vocabulary.ts";
import type { HookRegistry } from "../../engine/hooks/hooks.ts";
import { decidePermission } from "../../engine/runs/permissions.ts";
import type { RunDriver } from "../../engine/runs/run-driver.ts";
import type { RunScope } from "../../engine/runs/run-scope.ts";
import { getEffectivePermission } from "../../engine/tasks/task-access.ts";
import { buildTaskFields } from "../../engine/tasks/task-input.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { Store } from "../../storage/store.ts";
import { wouldBypassRestrictions } from "./message-authorization.ts";
import { logInheritedRestrictions } from "./task-creators.ts";

export interface DelegationDependencies {
  hooks: HookRegistry;
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
}

function getDelegateActor({ run, id }: RunScope): Actor {
  return { kind: "delegate", name: run.agent, task: id };
}

/**
 * Applies the permission policy to checks that the agent wrote, as if the agent ran them as commands, because the
 * server executes checks.
 */
function authorizeChecks(tasks: TaskService, scope: RunScope, fields: TaskFields): void {
  const creator = scope.getTask();
  const trustedChecks = listTaskChecks(creator, tasks.getDecisionContext(creator).projectCheck);
  const newChecks = listCriterionChecks(fields.criteria).filter((check) => !trustedChecks.includes(check));
  if (newChecks.length === 0) return;
  const decision = decidePermission(scope, { kind: "execute", command: newChecks.join("\n"), cwd: null });
  if (decision.allowed === false) throw new DomainError("forbidden", decision.reason);
  if (decision.allowed === null) {
    throw new DomainError(
      "refused",
      "Nothing was created yet: the person has been asked about its check. End your turn now; if they allow it, make this call again.",
    );
  }
}

/**
 * Creates a task in the calling agent's project and environment and applies `commands`, such as `start`, to the new
 * task.
 */
export function createTaskAsAgent(
  deps: DelegationDependencies,
  driver: RunDriver,
  input: ParsedOperationInput<"task.add">,
  {
    source = "agent",
    origin = null,
    commands = [],
  }: Partial<Pick<TaskFields, "source" | "origin">> & { commands?: TaskCommand[] } = {},
): Task {
  const scope = driver.beginToolCall();
  const creator = scope.getTask();
  const level = getEffectivePermission(deps.store, creator);
  const { project, environment } = creator;
  const permission = getStricterPermission(input.permission ?? level, level);
  const maskedInput = scope.masker.maskData({ ...input, project, environment, permission, newBranch: true });
  const fields = { ...buildTaskFields(deps, maskedInput, source), origin };
  if (!fields.parent && fields.review === "none")
    throw new DomainError("forbidden", "Only the person can spare a task its review.");
  // A lead can create many tasks, so an agent that is not a lead may not create a lead.
  if (!fields.parent && fields.fleet !== null)
    throw new DomainError("forbidden", "Only the person can start a team. Leave out `/multitask`.");
  authorizeChecks(deps.tasks, scope, fields);
  return logInheritedRestrictions(
    deps,
    deps.tasks.create(fields, { actor: getDelegateActor(scope), titleIsDerived: !input.title, commands }),
  );
}

/**
 * Returns true if `task` has access that `callerTask` lacks: another project, another environment's secrets, or direct
 * commits to a base branch without review.
 */
function hasWiderScope(store: Store, task: Task, callerTask: Task): boolean {
  const getEnvironment = ({ environment, project }: Task) =>
    environment ?? store.projects.get(project)?.environment ?? null;
  return (
    (task.project ?? callerTask.project) !== callerTask.project ||
    ![null, getEnvironment(callerTask)].includes(getEnvironment(task)) ||
    (!task.newBranch && callerTask.newBranch)
  );
}

/**
 * Applies `commands` to task `id` as the calling agent. A task with wider access accepts only `cancel` and `propose`,
 * because instructing that task would escalate the agent's privileges.
 */
export function applyCommandsAsAgent(
  deps: DelegationDependencies,
  driver: RunDriver,
  id: string,
  commands: TaskCommand[],
): Task {
  const scope = driver.beginToolCall();
  const isCancelOrProposal = commands.every(({ type }) => type === "cancel" || type === "propose");
  const task = deps.tasks.get(id);
  const hasInstruction = commands.some(({ type }) => type === "tell");
  if (
    (!isCancelOrProposal &&
      isMorePermissive(task.permission, getEffectivePermission(deps.store, scope.getTask()))) ||
    (hasInstruction && hasWiderScope(deps.store, task, scope.getTask()))
  ) {
    throw new DomainError("forbidden", `${id} has wider access than you, so only the person can steer it.`);
  }
  if (wouldBypassRestrictions(deps, task, scope.getTask(), commands))
    throw new DomainError(
      "forbidden",
      `That would give your words to an agent without your restrictions, so only the person can do it to ${id}.`,
    );
  return deps.tasks.applyCommands(id, scope.masker.maskData(commands), getDelegateActor(scope));
}
