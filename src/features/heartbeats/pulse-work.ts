/** Finds the work available to an agent during a pulse, without calling a model. */

import { hash } from "node:crypto";
import type { AgentRegistry } from "../../agents/registry.ts";
import type { ChecklistItem } from "../../contract/views/agents.ts";
import { parseInterval } from "../../core/schedules/cadence.ts";
import { listUnmetDependencies } from "../../core/task/dependencies.ts";
import { canAutoStart } from "../../core/task/derived-state.ts";
import { SYSTEM_ACTOR } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import { getTaskTraits } from "../../core/task/task-traits.ts";
import { deriveTitle } from "../../core/task/title.ts";
import { getStricterPermission, isInProgressStatus, isOpenStatus } from "../../core/task/vocabulary.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { MINUTE_MS } from "../../core/time/durations.ts";
import { findDefaultProject } from "../../engine/projects/projects.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import { resolveDefaultAgent } from "../../engine/tasks/decision-context.ts";
import { getMaxAgentPermission } from "../../engine/tasks/task-access.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { findLatestTaskByOrigin, listAssignedBacklogTasks } from "../../storage/index/heartbeat-queries.ts";
import { listTasksWithPendingMentions } from "../../storage/index/mention-queries.ts";
import type { Store } from "../../storage/store.ts";
import { queueAutomationTask } from "../delegation/queue-task.ts";
import { queueMentionReply } from "../mentions/mention-reply.ts";
import { listPendingMentions } from "../mentions/mentions.ts";

interface Dependencies {
  runtime: Runtime;
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
}

export interface PulseWorkItem {
  /** A noun phrase for log messages, such as "a mention on T-4". */
  description: string;
  /** The checklist item's key, if the work comes from the checklist. */
  item?: string;
  /** Starts the work. Throws a `DomainError` if the work cannot be started. */
  start(): Task;
}

const MAX_CANDIDATE_COUNT = 200;
/**
 * Tolerance for pulse timing drift, so that a checklist item is not postponed by a pulse that is a few seconds early.
 */
const DUE_TOLERANCE_MS = MINUTE_MS;

export function getChecklistItemKey({ text, project }: ChecklistItem): string {
  return hash("sha256", `${project}\n${text}`).slice(0, 8);
}

/** Returns the reason that `agent` may not start `task` automatically, or null if `agent` may. */
export function findAutoStartBlocker(deps: Dependencies, task: Task, agent: string): string | null {
  const { store } = deps;
  const { id } = task;
  const owner =
    store.teams.get(task.team)?.lead ??
    task.agent ??
    resolveDefaultAgent(deps, task.project ?? findDefaultProject(store));
  if (task.status !== "backlog") return `${id} is not in the backlog`;
  if (owner !== agent) return `${id} is not assigned to ${agent}`;
  if (!canAutoStart(task) || !getTaskTraits(task).isWork) return `only you start ${id}`;
  const isBlocked = listUnmetDependencies(task, (otherId) => store.queries.findLinks(otherId)).length > 0;
  return isBlocked ? `${id} still needs other tasks` : null;
}

function listMentionWork(deps: Dependencies, agent: string, tasks: Task[]): PulseWorkItem[] {
  // If the agent is running the task or is about to start it, the agent receives the update in that run.
  const receivesUpdateInRun = (task: Task) =>
    (task.agent === agent && isInProgressStatus(task.status)) ||
    findAutoStartBlocker(deps, task, agent) === null;
  return tasks
    .filter((task) => listPendingMentions(task, agent).length > 0 && !receivesUpdateInRun(task))
    .map(({ id }) => ({
      description: `a mention on ${id}`,
      start: () => queueMentionReply(deps, id, agent),
    }));
}

function listAssignedWork(deps: Dependencies, agent: string, tasks: Task[]): PulseWorkItem[] {
  const startTask = (id: string) =>
    deps.tasks.applyCommands(
      id,
      [
        { type: "log", event: { type: "notice", text: `The heartbeat of ${agent} took this up.` } },
        { type: "start" },
      ],
      SYSTEM_ACTOR,
    );
  return tasks
    .filter((task) => findAutoStartBlocker(deps, task, agent) === null)
    .map(({ id }) => ({ description: `assigned work, ${id}`, start: () => startTask(id) }));
}

function listDueChecklistWork(
  deps: Dependencies,
  agent: string,
  checked: Record<string, string>,
): PulseWorkItem[] {
  return (deps.store.agents.get(agent)?.checklist ?? []).flatMap((item) => {
    const key = getChecklistItemKey(item);
    const origin = `checklist:${agent}:${key}`;
    const elapsedMs = deps.runtime.now().getTime() - Date.parse(checked[key] ?? "");
    if (elapsedMs < parseInterval(item.every).milliseconds - DUE_TOLERANCE_MS) return [];
    // Skip the item while its previous task is open, so that unreviewed results do not accumulate.
    const previousTask = findLatestTaskByOrigin(deps.store, origin);
    if (previousTask && isOpenStatus(previousTask.status)) return [];
    const title = deriveTitle(item.text) || "Checklist";
    const input = {
      title,
      prompt: joinParagraphs(
        item.text,
        "This comes from your standing checklist. If there is nothing to do, say so and change nothing.",
      ),
      project: item.project,
      agent,
      permission: getStricterPermission(item.permission ?? "ask", getMaxAgentPermission(deps.store, agent)),
    };
    return {
      description: `its checklist, "${title}"`,
      item: key,
      start: () => queueAutomationTask(deps, input, { source: "heartbeat", origin }),
    };
  });
}

/**
 * Lists the work for `agent` in priority order. Due checklist items precede the backlog, which may never be empty. A
 * task with no assignee may be only a note, so it is started only if its owner is mentioned on it or is pulsed for that
 * task.
 */
export function listAgentWork(
  deps: Dependencies,
  agent: string,
  checked: Record<string, string>,
): PulseWorkItem[] {
  const teams = deps.store.teams.list().flatMap(({ name, lead }) => (lead === agent ? name : []));
  const mentionedTasks = listTasksWithPendingMentions(deps.store).filter(
    (task) => listPendingMentions(task, agent).length > 0,
  );
  return [
    ...mentionedTasks.flatMap((task) => listTaskWork(deps, agent, task)),
    ...listDueChecklistWork(deps, agent, checked),
    ...listAssignedWork(deps, agent, listAssignedBacklogTasks(deps.store, agent, teams, MAX_CANDIDATE_COUNT)),
  ];
}

export function listTaskWork(deps: Dependencies, agent: string, task: Task): PulseWorkItem[] {
  return [...listMentionWork(deps, agent, [task]), ...listAssignedWork(deps, agent, [task])];
}
