/** The compact forms in which the index stores a task for lists. */

import type { Hold } from "../../contract/views/admission.ts";
import type { TaskRow } from "../../contract/views/task-row.ts";
import { createInitialTask } from "../../core/lifecycle/initial-state.ts";
import { getAttentionLabel, getDisplayState } from "../../core/task/derived-state.ts";
import { FILE_EDIT_ACTOR } from "../../core/task/events.ts";
import { findMissionName, type Task } from "../../core/task/task.ts";
import { getVerificationVerdict } from "../../core/task/verification.ts";
import type { Home } from "../files/home.ts";

const DEFAULT_TASK = createInitialTask("", {
  type: "created",
  seq: 1,
  rev: 0,
  at: "",
  actor: FILE_EDIT_ACTOR,
  file: "",
  fields: {},
  titleIsDerived: false,
});
const TASK_KEYS = Object.keys(DEFAULT_TASK) as (keyof Task)[];

function isDefaultValue(value: unknown, defaultValue: unknown): boolean {
  return value === defaultValue || (Array.isArray(defaultValue) && (value as unknown[]).length === 0);
}

/**
 * Serializes only the fields that differ from `DEFAULT_TASK`. Most fields are unchanged, so the result is several times
 * faster to parse.
 */
export function serializeTaskSummary(task: Task): string {
  const nonDefaultFields: Record<string, unknown> = {};
  for (const key of TASK_KEYS)
    if (!isDefaultValue(task[key], DEFAULT_TASK[key])) nonDefaultFields[key] = task[key];
  return JSON.stringify(nonDefaultFields);
}

export function deserializeTaskSummary(json: string): Task {
  return Object.assign({ ...DEFAULT_TASK }, JSON.parse(json));
}

/** Task state that cannot be derived from the task's own events. */
export interface TaskRuntimeState {
  blockedBy: number;
  hold: Hold | null;
  activity: string | null;
  remoteWorktree: string | undefined;
}

const IDLE_RUNTIME_STATE: TaskRuntimeState = {
  blockedBy: 0,
  hold: null,
  activity: null,
  remoteWorktree: undefined,
};

/**
 * Returns whether the task's row can change without a task event, in which case the stored row must be rebuilt before
 * it is returned.
 */
export function dependsOnRuntimeState({ status, run, needs }: Task): boolean {
  return run !== null || status === "queued" || (status === "backlog" && needs.length > 0);
}

export function toTaskRow(task: Task, home: Home, runtimeState = IDLE_RUNTIME_STATE): TaskRow {
  const { id, workspace } = task;
  return {
    id,
    title: task.title,
    status: task.status,
    state: getDisplayState(task, runtimeState.blockedBy, runtimeState.hold !== null),
    priority: task.priority,
    project: task.project,
    agent: task.agent,
    labels: task.labels,
    needs: task.needs,
    parent: task.parent,
    mission: findMissionName(task),
    due: task.due,
    source: task.source,
    attention: getAttentionLabel(task),
    activity: runtimeState.activity,
    verdict: getVerificationVerdict(task),
    file: `${home.root}/${task.file}`,
    branch: workspace?.branch ?? null,
    worktree: workspace && (workspace.checkout ?? runtimeState.remoteWorktree ?? home.getWorktreePath(id)),
    updatedAt: task.updatedAt,
  };
}
