import type { ParsedOperationInput } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import { formatChildTasks } from "../../core/prompts/fleet-prompts.ts";
import { isLead, type Task } from "../../core/task/task.ts";
import { isOpenStatus, USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import type { RunDriver } from "../../engine/runs/run-driver.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { listAncestorTasks, listDescendantTasks, loadChildTasks } from "../../engine/tasks/task-tree.ts";
import type { Store } from "../../storage/store.ts";
import {
  applyCommandsAsAgent,
  createTaskAsAgent,
  type DelegationDependencies,
} from "../delegation/delegation.ts";

function getChildTask(tasks: TaskService, driver: RunDriver, id: string): Task {
  const child = tasks.findIndexed(id);
  if (child?.parent !== driver.scope.id)
    throw new DomainError("not_found", `${id} is not one of your child tasks. \`list_tasks\` shows them.`);
  return child;
}

/**
 * Selects an agent from the team or the fleet that the user configured. Without `requestedAgent`, members are selected
 * round-robin.
 */
function selectWorker(
  store: Store,
  lead: Task,
  requestedAgent: string | undefined,
): { agent: string; model: string | null } {
  const rows = lead.launch?.rows ?? [];
  const unassignedRows = rows.filter((row) => !row.operation && !row.isCommander);
  const leadWorker = { agent: lead.agent ?? "", model: lead.model ?? undefined };
  const members: { agent: string; model?: string }[] =
    store.teams.get(lead.team)?.members ??
    (unassignedRows.length > 0 ? unassignedRows : rows.filter((row) => !row.isCommander));
  const candidates = [...members, leadWorker, ...rows.map(({ agent }) => ({ agent, model: undefined }))];
  const roundRobinIndex = store.queries.listChildren(lead.id).length % members.length;
  const selected = requestedAgent
    ? candidates.find(({ agent }) => agent === requestedAgent)
    : (members[roundRobinIndex] ?? leadWorker);
  if (!selected)
    throw new DomainError(
      "invalid",
      `${requestedAgent} is not with you. Choose one of: ${[...new Set(candidates.map(({ agent }) => agent))].join(", ")}.`,
    );
  return { agent: selected.agent, model: selected.model ?? null };
}

/**
 * Enforces `missions.maxOperations` and `missions.maxDepth`. Both are counted from the root lead, so that nesting
 * cannot bypass them.
 */
function assertWithinLimits(store: Store, lead: Task, isNestedLead: boolean): void {
  const { settings } = store.config;
  const leads = [lead, ...listAncestorTasks(store, lead).filter(isLead)];
  const rootLead = leads.at(-1) ?? lead;
  const agentTaskCount = listDescendantTasks(store, rootLead).filter(
    ({ source }) => source === "agent",
  ).length;
  if (agentTaskCount >= settings["missions.maxOperations"]) {
    throw new DomainError(
      "refused",
      `Agents have made ${agentTaskCount} tasks under ${rootLead.id}, which is the limit (missions.maxOperations). Do the rest yourself, or ask the person.`,
    );
  }
  if (leads.length + Number(isNestedLead) > settings["missions.maxDepth"]) {
    throw new DomainError(
      "refused",
      `Work may be split ${settings["missions.maxDepth"]} levels deep at most (missions.maxDepth).${isNestedLead ? " Leave out `workers`." : ""}`,
    );
  }
}

/**
 * Throws if `child` is a draft, is assigned to the user, or was stopped individually by the user. A lead may restart a
 * child that stopped together with the lead.
 */
function assertLeadControlsChild(store: Store, lead: Task, child: Task): void {
  const wasStoppedByUser =
    child.status === "backlog" &&
    child.held &&
    child.movedAt > (lead.launch?.at ?? "") &&
    store.tasks.readEvents(child).findLast(({ type }) => type === "moved")?.actor.kind === "person";
  if (child.draft || child.agent === USER_ASSIGNEE || wasStoppedByUser)
    throw new DomainError("forbidden", `The person is keeping ${child.id} back. Ask them.`);
}

/** The tools of a commander or a team lead. Each tool can access only the calling task's children. */
export class LeadTools {
  private readonly deps: DelegationDependencies;

  constructor(deps: DelegationDependencies) {
    this.deps = deps;
  }

  createChildTask(
    driver: RunDriver,
    { title, brief, check, needs, agent, workers }: ParsedOperationInput<"run.create">,
  ): string {
    const { store } = this.deps;
    const lead = driver.scope.getTask();
    // An interrupted run repeats its last turn, so creation is idempotent by title.
    const duplicate = store.queries
      .listChildren(lead.id)
      .find((child) => child.title === title && child.status !== "cancelled");
    if (duplicate)
      return `${duplicate.id} has that title already, and is ${duplicate.status}. Nothing was created.`;
    assertWithinLimits(store, lead, workers !== undefined || /^\s*\/multitask/i.test(brief));
    for (const id of needs ?? []) getChildTask(this.deps.tasks, driver, id);
    const { priority, auditor, knowledge } = lead;
    const input = {
      title,
      prompt: brief,
      checks: check ? [check] : [],
      needs,
      parent: lead.id,
      fleet: workers,
      priority,
      auditor,
      knowledge,
    };
    const child = createTaskAsAgent(
      this.deps,
      driver,
      { ...input, ...selectWorker(store, lead, agent) },
      { commands: [{ type: "start" }] },
    );
    return `Created ${child.id} and queued it for ${child.agent}.`;
  }

  assignChildTask(driver: RunDriver, { id, agent }: ParsedOperationInput<"run.assign">): string {
    const child = getChildTask(this.deps.tasks, driver, id);
    const lead = driver.scope.getTask();
    assertLeadControlsChild(this.deps.store, lead, child);
    if (!isOpenStatus(child.status))
      throw new DomainError("refused", `${id} is ${child.status}. Create another for further work.`);
    const changes = agent || !child.agent ? selectWorker(this.deps.store, lead, agent) : {};
    const startCommands: TaskCommand[] = child.status === "backlog" ? [{ type: "start" }] : [];
    const assignedTask = applyCommandsAsAgent(this.deps, driver, id, [
      { type: "edit", changes },
      ...startCommands,
    ]);
    return `${id} is ${assignedTask.status}, with ${assignedTask.agent}.`;
  }

  messageChildTask(driver: RunDriver, { id, text }: ParsedOperationInput<"run.message">): string {
    const { status } = applyCommandsAsAgent(this.deps, driver, getChildTask(this.deps.tasks, driver, id).id, [
      { type: "tell", text },
    ]);
    return `Its worker gets that with its next turn. ${id} is ${status}.`;
  }

  returnChildTask(driver: RunDriver, input: ParsedOperationInput<"run.return">): string {
    const { id, status } = getChildTask(this.deps.tasks, driver, input.id);
    if (status !== "review")
      throw new DomainError("refused", `${id} is ${status}. Only work in review can be returned.`);
    return this.messageChildTask(driver, input);
  }

  cancelChildTask(driver: RunDriver, { id, reason }: ParsedOperationInput<"run.cancel">): string {
    assertLeadControlsChild(
      this.deps.store,
      driver.scope.getTask(),
      getChildTask(this.deps.tasks, driver, id),
    );
    applyCommandsAsAgent(this.deps, driver, id, [{ type: "cancel", reason }]);
    return `${id} is cancelled.`;
  }

  listChildTasks(driver: RunDriver): string {
    const { id } = driver.beginToolCall();
    return formatChildTasks(loadChildTasks(this.deps.store, id));
  }
}
