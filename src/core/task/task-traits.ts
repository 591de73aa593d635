/** Defines the kinds of task, and how each kind differs from a task that the user created. */
import type { TaskFields } from "./task-fields.ts";

/**
 * - `mission`: the task file is a mission's dossier.
 * - `planner-run`: a run of a project's planner.
 * - `trial`: one run of an experiment.
 * - `heartbeat`: a checklist item or a reply to a mention, created by an agent's heartbeat.
 * - `task`: any other task.
 *
 * Membership of a mission is not a kind, because a trial or a heartbeat task can also be an operation.
 */
export type TaskKind = "task" | "mission" | "planner-run" | "trial" | "heartbeat";

type Provenance = Pick<TaskFields, "source" | "origin">;

/** The `source` and `origin` that identify a task as a planner run. */
export const PLANNER_RUN_PROVENANCE = {
  source: "planner",
  origin: "planner-run",
} as const satisfies Provenance;

const DOSSIER_PATH_PATTERN = /^(?:archive\/)?missions\/[^/]+\/mission\.md$/;

/** Derives `Task.kind`. Called when a task is created, and when its fields or its file path change. */
export function deriveTaskKind({ file, source, origin }: Provenance & { file: string }): TaskKind {
  if (DOSSIER_PATH_PATTERN.test(file)) return "mission";
  // An imported task can have any `origin`, so `source` must match too.
  if (source === PLANNER_RUN_PROVENANCE.source && origin === PLANNER_RUN_PROVENANCE.origin)
    return "planner-run";
  if (source === "experiment") return "trial";
  return source === "heartbeat" ? "heartbeat" : "task";
}

export function isPlannerRun({ kind }: { kind: TaskKind }): boolean {
  return kind === "planner-run";
}

interface TaskTraits {
  /** Restrictions that apply in addition to the agent's own restrictions. */
  restrictions: readonly string[];
  /** Whether the project check runs on the task. */
  isChecked: boolean;
  /**
   * Whether the task is project work: visible to the planner, able to trigger agents with mentions, and counted in
   * results.
   */
  isWork: boolean;
  /** Whether such tasks are created frequently. If true, the task's branch is deleted when it has no changes. */
  isRoutine: boolean;
}

const DEFAULT_TRAITS: TaskTraits = { restrictions: [], isChecked: true, isWork: true, isRoutine: false };

const TRAITS_BY_KIND: Record<TaskKind, TaskTraits> = {
  task: DEFAULT_TRAITS,
  mission: DEFAULT_TRAITS,
  // The planner only assigns work, so the project check does not apply.
  "planner-run": {
    restrictions: ["edit", "shell", "push"],
    isChecked: false,
    isWork: false,
    isRoutine: true,
  },
  trial: { ...DEFAULT_TRAITS, isWork: false },
  heartbeat: { ...DEFAULT_TRAITS, isRoutine: true },
};

export function getTaskTraits({ kind }: { kind: TaskKind }): TaskTraits {
  return TRAITS_BY_KIND[kind];
}
