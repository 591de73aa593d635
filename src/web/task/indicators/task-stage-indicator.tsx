import clsx from "clsx";
import type { Card } from "../../../contract/views/tasks.ts";
import { getTaskStages, type TaskStageState } from "../../../core/task/task-stages.ts";

const STAGE_CLASSES: Record<TaskStageState, string> = {
  done: "border-faint/70",
  current: "border-accent font-medium text-ink",
  skipped: "border-edge border-dotted",
  ahead: "border-edge",
};

export function TaskStageIndicator({ card }: { card: Card }) {
  if (!card.briefed || card.status === "cancelled") return null;
  return (
    <ol
      aria-label="Journey"
      className="mt-0.5 flex max-w-72 gap-0.5 text-[0.625rem]/4 text-faint tracking-tight"
    >
      {getTaskStages(card).map(({ stage, state }) => (
        <li
          key={stage}
          aria-current={state === "current" ? "step" : undefined}
          className={clsx("relative min-w-0 flex-auto truncate border-t-2", STAGE_CLASSES[state])}
        >
          {stage}
          {(state === "done" || state === "skipped") && <span className="sr-only">, {state}</span>}
        </li>
      ))}
    </ol>
  );
}
