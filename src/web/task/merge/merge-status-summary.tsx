import type { TaskView } from "../../../contract/views/tasks.ts";
import { sendCommand } from "../../api/send-command.ts";
import { Button, Spinner } from "../../ui/controls/button.tsx";
import { ConflictFinding, MergeBlockerFinding } from "./merge-findings.tsx";
import { useMergeStatus } from "./use-merge-status.ts";

export function MergeProgress({ id, step }: { id: string; step: string }) {
  return (
    <div className="flex items-center gap-2 text-soft">
      <Spinner />
      <p role="status" className="min-w-0 flex-1 truncate" title={step}>
        {step}
      </p>
      <Button size="small" onPress={() => sendCommand("merge.stop", { id })}>
        Stop the merge
      </Button>
    </div>
  );
}

/** Shows merge blockers or merge progress next to the verdict, so that the user need not scroll to `MergeBox`. */
export function MergeStatusSummary({ task }: { task: TaskView }) {
  const isUnmerged = task.merged === false;
  const status = useMergeStatus(task.id, isUnmerged).data;
  if (!isUnmerged || !status) return null;
  if (status.step) return <MergeProgress id={task.id} step={status.step} />;
  return (
    <ul aria-label="What stops a merge" className="grid grid-cols-1 gap-2 text-xs empty:hidden">
      <ConflictFinding card={task} status={status} base={status.isPlainFolder ? "the folder" : status.base} />
      <MergeBlockerFinding card={task} status={status} />
    </ul>
  );
}
