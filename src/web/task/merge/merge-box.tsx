import clsx from "clsx";
import { GitMerge, GitPullRequestDraft } from "lucide-react";
import { useState } from "react";
import type { MergeStatus } from "../../../contract/views/merge.ts";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { Button } from "../../ui/controls/button.tsx";
import { CopyButton } from "../../ui/text/code-block.tsx";
import { formatApiError } from "../../ui/text/format-api-error.ts";
import { ErrorMessage } from "../../ui/text/message-text.tsx";
import { BranchLabel, StatusPill } from "../indicators/task-indicators.tsx";
import { BranchMenu, type MergeControlProps } from "./branch-menu.tsx";
import { mergeTask, useSquashPreference } from "./merge-commands.ts";
import { MergeFindings } from "./merge-findings.tsx";
import { MergeProgress } from "./merge-status-summary.tsx";
import { useMergeStatus } from "./use-merge-status.ts";

function MergeButton({ task, status: { conflicts, unresolved, step }, base }: MergeControlProps) {
  const [isPending, setPending] = useState(false);
  const shouldSquash = useSquashPreference(task);
  async function handleMerge() {
    setPending(true);
    await mergeTask(task);
    setPending(false);
  }
  return (
    <Button
      variant={task.status === "done" ? "primary" : "plain"}
      icon={GitMerge}
      className="min-w-0 shrink!"
      isPending={isPending || step !== null}
      isDisabled={conflicts.length + unresolved.length > 0}
      onPress={handleMerge}
    >
      <span className="truncate">
        {shouldSquash ? "Squash" : "Merge"} into {base}
      </span>
    </Button>
  );
}

function formatMergeStatus(
  { merged, behind, isPlainFolder: isPlainDirectory }: MergeStatus,
  base: string,
): string {
  if (!merged)
    return behind > 0 && !isPlainDirectory ? `· ${pluralize(behind, "commit")} behind ${base}` : "";
  const target = isPlainDirectory ? base : merged.into;
  if (merged.how === "outside") return `into ${target}, outside Mission Control`;
  return `into ${target}${merged.how === "squash" ? ", squashed" : ""}${isPlainDirectory ? "" : ` as ${merged.commit?.slice(0, 7)}`}`;
}

/** Shows the task's branch and merge status, with the actions for merging it into the base branch. */
export function MergeBox({ task, className }: { task: TaskView; className?: string }) {
  const { id, merged, branch, column } = task;
  const isShown = merged !== null && column !== "working" && column !== "needs-you";
  const { data: status, error } = useMergeStatus(id, isShown);
  if (!isShown || !branch) return null;
  const base = status?.isPlainFolder ? "the folder" : (task.base ?? "its base");
  const showsMergeButton = !merged && task.status !== "review" && task.status !== "cancelled";

  return (
    <fieldset aria-label="Merge" className={clsx("grid min-w-0 grid-cols-1 gap-2.5", className)}>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1.5">
        <div className="min-w-40 flex-1">
          <p className="flex flex-wrap items-center gap-x-1.5 text-faint text-xs">
            {merged ? (
              <StatusPill label="Merged" icon={GitMerge} tone="good" />
            ) : (
              <StatusPill label="Not merged" icon={GitPullRequestDraft} tone="neutral" />
            )}
            <span className="wrap-anywhere">{status && formatMergeStatus(status, base)}</span>
          </p>
          <p className="flex min-w-0 items-center gap-1">
            <BranchLabel name={branch} />
            <CopyButton label="Copy the branch name" text={branch} />
          </p>
        </div>
        {status && (
          <div className="flex min-w-0 items-center gap-1">
            {showsMergeButton && <MergeButton task={task} status={status} base={base} />}
            <BranchMenu task={task} status={status} base={base} />
          </div>
        )}
      </div>
      <ErrorMessage text={error && formatApiError(error)} />
      {status?.step ? (
        <MergeProgress id={id} step={status.step} />
      ) : (
        status && <MergeFindings card={task} status={status} base={base} />
      )}
    </fieldset>
  );
}
