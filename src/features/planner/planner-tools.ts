/**
 * Implements the planner's tools. An action that exceeds the planner's approval level or permission becomes a proposal
 * to the user.
 */

import type { ParsedOperationInput } from "../../contract/index.ts";
import type { PlannerAction } from "../../contract/views/planner.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import { validateReferences } from "../../core/lifecycle/references.ts";
import { canAutoStart } from "../../core/task/derived-state.ts";
import { MAX_TASKS_PER_PLANNER_RUN, PERMISSION_BY_APPROVAL_MODE } from "../../core/task/planning.ts";
import { findMissionName, isArchived, type Task } from "../../core/task/task.ts";
import { getChangedFields, type TaskFields } from "../../core/task/task-fields.ts";
import { getTaskTraits } from "../../core/task/task-traits.ts";
import {
  getStricterPermission,
  isMorePermissive,
  isOpenStatus,
  USER_ASSIGNEE,
} from "../../core/task/vocabulary.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { isLikelyDuplicate, listKeywords } from "../../core/text/similarity.ts";
import { DAY_MS } from "../../core/time/durations.ts";
import type { RunDriver } from "../../engine/runs/run-driver.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import { getEffectivePermission } from "../../engine/tasks/task-access.ts";
import { parseBriefInput } from "../../engine/tasks/task-input.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { normalizeForSearch } from "../../storage/index/index-row.ts";
import { listTasksByOriginKind } from "../../storage/index/planner-queries.ts";
import {
  applyCommandsAsAgent,
  createTaskAsAgent,
  type DelegationDependencies,
} from "../delegation/delegation.ts";
import { appendPlannerActions, readPlannerActions } from "./planner-runs.ts";
import type { PlannerService } from "./planner-service.ts";

interface Dependencies extends DelegationDependencies {
  runtime: Runtime;
  planner: PlannerService;
}

/** How long a planner-created task that was completed or declined prevents the planner from creating a duplicate. */
const DUPLICATE_WINDOW_MS = 14 * DAY_MS;
const MAX_DUPLICATE_CANDIDATE_COUNT = 200;
const AWAITING_APPROVAL_MESSAGE =
  "It waits for the person's approval. Do not wait for that: go on, or end your turn.";

/** Reads the planner settings on every tool call, so that stricter settings also apply to a run in progress. */
function getPlannerContext(deps: Dependencies, driver: RunDriver, targetId?: string) {
  const scope = driver.beginToolCall();
  const run = scope.getTask();
  const project = run.project ?? "";
  const { approval, autoDispatch } = deps.planner.getSettings(project);
  const affectedIds = new Set(readPlannerActions(deps.store, run.id).map(({ task }) => task));
  if (affectedIds.size >= MAX_TASKS_PER_PLANNER_RUN && !affectedIds.has(targetId ?? ""))
    throw new DomainError(
      "refused",
      `A run touches ${MAX_TASKS_PER_PLANNER_RUN} tasks at most. End your turn; the rest can wait for the next run.`,
    );
  return {
    run,
    project,
    affectedIds,
    level: getStricterPermission(
      getEffectivePermission(deps.store, run),
      PERMISSION_BY_APPROVAL_MODE[approval],
    ),
    canAct: approval !== "manual",
    canStart: approval !== "manual" && autoDispatch,
    recordAction: ({ id, title }: Task, proposed: boolean, ...kinds: PlannerAction["kind"][]) =>
      appendPlannerActions(
        deps.store,
        run.id,
        kinds.map((kind) => ({ kind, task: id, title, proposed })),
      ),
  };
}

function assertNotDuplicate(deps: Dependencies, project: string, title: string): void {
  const extractKeywords = (text: string) => listKeywords(normalizeForSearch(text));
  const keywords = extractKeywords(title);
  if (keywords.length === 0)
    throw new DomainError("invalid", "Give it a title that says what is to be done.");
  const since = new Date(deps.runtime.now().getTime() - DUPLICATE_WINDOW_MS).toISOString();
  const plannerTasks = listTasksByOriginKind(
    deps.store,
    "planner",
    { project },
    MAX_DUPLICATE_CANDIDATE_COUNT,
  );
  const duplicate = [
    ...deps.store.queries.listSimilarTasks(keywords, project),
    ...plannerTasks.filter(({ movedAt }) => movedAt > since),
  ].find((task) => getTaskTraits(task).isWork && isLikelyDuplicate(keywords, extractKeywords(task.title)));
  if (!duplicate) return;
  const statusDescription = isOpenStatus(duplicate.status)
    ? "is on the board"
    : `was ${duplicate.status} lately`;
  throw new DomainError(
    "refused",
    `Nothing was created, as ${duplicate.id}, "${duplicate.title}", ${statusDescription} and looks the same.`,
  );
}

function assertAgentIsNotUser(agent: string | undefined): void {
  if (agent === USER_ASSIGNEE)
    throw new DomainError("forbidden", "Only the person takes a task on themselves. Name an agent, or none.");
}

function getBacklogTask(tasks: TaskService, project: string, id: string): Task {
  const task = tasks.findIndexed(id);
  if (task?.project !== project || !getTaskTraits(task).isWork || isArchived(task))
    throw new DomainError("not_found", `${id} is no task on the board of ${project}.`);
  if (task.status !== "backlog" || task.parent || findMissionName(task))
    throw new DomainError(
      "refused",
      `${id} has begun, or is part of a mission or of another task. Leave it be.`,
    );
  return task;
}

function createProposal(text: string, detail: string, changes: Partial<TaskFields>): TaskCommand {
  return { type: "propose", text, detail, changes };
}

export function createPlannedTask(
  deps: Dependencies,
  driver: RunDriver,
  { why: reason, start, ...input }: ParsedOperationInput<"run.plan-create">,
): string {
  const { run, project, affectedIds, level, canAct, canStart, recordAction } = getPlannerContext(
    deps,
    driver,
  );
  assertAgentIsNotUser(input.agent);
  assertNotDuplicate(deps, project, input.title);
  const shouldStart = start && canStart;
  const detail = joinParagraphs(reason, input.prompt);
  const proposal = start
    ? createProposal(`The planner proposes to start this new task (permission: ${level}).`, detail, {
        status: "queued",
      })
    : createProposal("The planner proposes this new task for the backlog.", detail, { draft: false });
  const task = createTaskAsAgent(
    deps,
    driver,
    { ...input, prompt: joinParagraphs(input.prompt, `Why: ${reason}`), permission: level, draft: !canAct },
    {
      source: "planner",
      origin: `planner:${run.id}:${affectedIds.size + 1}`,
      commands: !canAct ? [proposal] : shouldStart ? [{ type: "start" }] : [],
    },
  );
  recordAction(task, !canAct, "created", ...(shouldStart ? (["dispatched"] as const) : []));
  return `Created ${task.id}. ${!canAct ? AWAITING_APPROVAL_MESSAGE : shouldStart ? "It is queued." : "It is in the backlog."}`;
}

export function updatePlannedTask(
  deps: Dependencies,
  driver: RunDriver,
  { id, why: reason, ...requested }: ParsedOperationInput<"run.plan-update">,
): string {
  const { project, level, canAct, recordAction } = getPlannerContext(deps, driver, id);
  const task = getBacklogTask(deps.tasks, project, id);
  assertAgentIsNotUser(requested.agent);
  const changes = getChangedFields(task, { ...requested, prompt: parseBriefInput(requested, []).prompt });
  const lines = Object.entries(changes).map(
    ([field, value]) => `${field}: ${[value].flat().join(", ") || "none"}`,
  );
  if (lines.length === 0) throw new DomainError("refused", `${id} is as you want it already.`);
  const error = validateReferences(id, changes, task.needs, deps.tasks.getDecisionContext(task));
  if (error) throw error;
  const editsUserText = task.source !== "planner" && ("title" in changes || "prompt" in changes);
  const isReservedByUser = task.agent === USER_ASSIGNEE || task.draft || task.held;
  const shouldApply =
    canAct && !editsUserText && !isReservedByUser && !isMorePermissive(task.permission, level);
  const proposal = createProposal(
    "The planner proposes to change this task.",
    joinParagraphs(reason, lines.join("\n")),
    changes,
  );
  recordAction(
    applyCommandsAsAgent(deps, driver, id, [shouldApply ? { type: "edit", changes } : proposal]),
    !shouldApply,
    "updated",
  );
  return shouldApply ? `Updated ${id}.` : AWAITING_APPROVAL_MESSAGE;
}

export function dispatchPlannedTask(
  deps: Dependencies,
  driver: RunDriver,
  { id, why: reason }: ParsedOperationInput<"run.plan-dispatch">,
): string {
  const { project, level, canStart, recordAction } = getPlannerContext(deps, driver, id);
  const task = getBacklogTask(deps.tasks, project, id);
  if (!canAutoStart(task.source === "planner" ? { ...task, source: "agent" } : task))
    throw new DomainError(
      "forbidden",
      `Only the person starts ${id}: it is a draft, an import, their own, or was stopped.`,
    );
  const shouldApply = canStart && !isMorePermissive(task.permission, level);
  const text = `The planner proposes to start this task (permission: ${task.permission}).`;
  recordAction(
    applyCommandsAsAgent(deps, driver, id, [
      shouldApply ? { type: "start" } : createProposal(text, reason, { status: "queued" }),
    ]),
    !shouldApply,
    "dispatched",
  );
  return shouldApply ? `${id} is queued.` : AWAITING_APPROVAL_MESSAGE;
}
