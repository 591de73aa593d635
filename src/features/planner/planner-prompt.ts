/**
 * Builds the planner prompt. The prompt contains no timestamps or transient state, so an identical prompt means that
 * nothing has changed.
 */

import type { AgentRegistry } from "../../agents/registry.ts";
import { formatCriterion } from "../../core/task/criteria.ts";
import { MAX_TASKS_PER_PLANNER_RUN } from "../../core/task/planning.ts";
import { parseTaskNumber, type Task } from "../../core/task/task.ts";
import { getTaskTraits } from "../../core/task/task-traits.ts";
import { isInProgressStatus } from "../../core/task/vocabulary.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { formatBlockquote } from "../../core/text/quote.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { listActiveMissions, listClosedTasks, listOpenTasks } from "../../storage/index/planner-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { MissionService } from "../missions/mission-service.ts";

interface Dependencies {
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
  missions: Pick<MissionService, "readSharedContext">;
}

const MAX_OPEN_TASK_COUNT = 150;
const MAX_CLOSED_TASK_COUNT = 30;

function formatTaskLine({ id, status, priority, agent, draft, held, needs, title }: Task): string {
  const attributes = [
    isInProgressStatus(status) ? "under way" : status,
    priority,
    agent,
    draft && "draft",
    held && "held back by the person",
    needs.length > 0 && `needs ${needs.join(" ")}`,
  ];
  return `- ${id} (${attributes.filter(Boolean).join(", ")}): ${title}`;
}

function formatTaskList(tasks: Task[]): string {
  const workTasks = tasks.filter((task) => getTaskTraits(task).isWork);
  return workTasks
    .toSorted((left, right) => parseTaskNumber(left.id) - parseTaskNumber(right.id))
    .map(formatTaskLine)
    .join("\n");
}

function formatMission({ id, title, prompt, criteria }: Task): string {
  const conditions = criteria.map((criterion) => `- ${formatCriterion(criterion)}`).join("\n");
  return `Mission ${id}, "${title}":\n\n${formatBlockquote(joinParagraphs(prompt, conditions))}`;
}

/** Returns null if `project` has no planner goals, active missions or directives. */
export function buildPlannerPrompt(deps: Dependencies, project: string, plannerGoals: string): string | null {
  const { store, tasks, missions, agents } = deps;
  const directives = missions.readSharedContext();
  const goals = joinParagraphs(
    plannerGoals && formatBlockquote(plannerGoals, 20_000),
    ...listActiveMissions(store, project).map((mission) =>
      formatMission(tasks.findIndexed(mission.id) ?? mission),
    ),
    directives && formatBlockquote(directives, 20_000),
  );
  if (!goals) return null;
  const openTasks = listOpenTasks(store, { project }, MAX_OPEN_TASK_COUNT);
  const closedTaskList = formatTaskList(listClosedTasks(store, { project }, MAX_CLOSED_TASK_COUNT));
  const readyAgents = agents.list().filter(({ health }) => health === "ready");
  return joinParagraphs(
    `You are the planner of ${project}. Compare its goals with its board, and decide what should happen next.`,
    `Use the board's tools \`plan_create\`, \`plan_update\` and \`plan_dispatch\`, on ${MAX_TASKS_PER_PLANNER_RUN} tasks at most. Never make a task for what the board covers, or for what was cancelled. Doing nothing is a good result when the board already serves the goals.`,
    "You may read the project's files, but not change them or run commands. End with two or three sentences on what you decided.",
    `## The goals\n\n${goals}`,
    `## Open tasks\n\n${formatTaskList(openTasks.items) || "None."}`,
    openTasks.total > MAX_OPEN_TASK_COUNT && "Less urgent ones are left out.",
    closedTaskList && `## Closed lately\n\n${closedTaskList}`,
    `## Agents\n\n${readyAgents.map(({ name, purpose }) => `- ${name}${purpose ? `: ${purpose}` : ""}`).join("\n")}`,
  );
}
