import { useState } from "react";
import type { Card } from "../../../contract/views/tasks.ts";
import { isInProgressStatus } from "../../../core/task/vocabulary.ts";
import { useApi } from "../../api/queries.ts";
import { Button } from "../../ui/controls/button.tsx";
import { PULL_REQUEST_ICONS } from "../indicators/pull-request-badges.tsx";
import { PullRequestDialog } from "./pull-request-dialog.tsx";

/** Rendered only if `task` has a pull request, or has unmerged changes in a project hosted on GitHub. */
export function PullRequestButton({ task }: { task: Card }) {
  const [isOpen, setOpen] = useState(false);
  const { pullRequest } = task;
  const hasUnmergedChanges = task.merged === false && !isInProgressStatus(task.status);
  const github = useApi("github.show", {}, hasUnmergedChanges && !pullRequest).data;
  const canOpenPullRequest =
    hasUnmergedChanges && github?.projects.some(({ project }) => project === task.project);
  if (!pullRequest && !canOpenPullRequest) return null;
  return (
    <>
      <Button
        size="small"
        icon={PULL_REQUEST_ICONS[pullRequest?.state ?? "open"]}
        onPress={() => setOpen(true)}
      >
        {pullRequest ? "Pull request" : "Open pull request"}
      </Button>
      {isOpen && <PullRequestDialog task={task} onClose={() => setOpen(false)} />}
    </>
  );
}
