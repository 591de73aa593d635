/** Computes the progress stages of a task that has a full brief. */

import type { TaskFields } from "./task-fields.ts";
import { USER_ASSIGNEE } from "./vocabulary.ts";

const TASK_STAGES = ["Brief", "Plan", "Build", "Review", "Feedback"] as const;
type TaskStage = (typeof TASK_STAGES)[number];
export type TaskStageState = "done" | "current" | "skipped" | "ahead";

type TaskStageInput = Pick<TaskFields, "status" | "mode" | "agent"> & {
  planApproved: boolean;
  score: number | null;
};

function hasPlan({ mode, agent }: TaskStageInput): boolean {
  return mode === "plan" && agent !== USER_ASSIGNEE;
}

function getCurrentStage(task: TaskStageInput): TaskStage {
  const { status, planApproved } = task;
  if (status === "done") return "Feedback";
  if (status === "review") return "Review";
  if (status === "backlog" || status === "cancelled") return "Brief";
  return hasPlan(task) && !planApproved ? "Plan" : "Build";
}

export function getTaskStages(task: TaskStageInput): { stage: TaskStage; state: TaskStageState }[] {
  const currentIndex = TASK_STAGES.indexOf(getCurrentStage(task));
  return TASK_STAGES.map((stage, index) => {
    if (stage === "Plan" && !hasPlan(task)) return { stage, state: "skipped" };
    if (index === currentIndex)
      return { stage, state: stage === "Feedback" && task.score !== null ? "done" : "current" };
    return { stage, state: index < currentIndex ? "done" : "ahead" };
  });
}
