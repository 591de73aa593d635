import type { TaskView } from "../../../contract/views/tasks.ts";
import { DiffView } from "../../task/diff/diff-view.tsx";
import { VerdictButtons } from "../../task/verdict/review-card.tsx";

export function ChangesTab({ task }: { task: TaskView }) {
  return (
    <>
      <DiffView task={task} />
      {task.status === "review" && (
        <div className="border-t p-3">
          <VerdictButtons task={task} />
        </div>
      )}
    </>
  );
}
