import { Folder } from "lucide-react";
import type { ReactNode } from "react";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { describeUsage } from "../../../core/history/describe-event.ts";
import { MissionLinkBadge } from "../indicators/mission-badge.tsx";
import { BranchLabel, TaskOwner } from "../indicators/task-indicators.tsx";
import { PullRequestButton } from "../pull-request/pull-request-button.tsx";

/**
 * Renders the row under a task's title: project, owner, branch, usage and mission, followed by the badges in
 * `children`.
 */
export function TaskMetadata({ task, children }: { task: TaskView; children: ReactNode }) {
  return (
    <div className="mt-1.5 flex flex-wrap items-center gap-x-3 gap-y-1 text-faint text-xs">
      {task.project && (
        <span className="flex items-center gap-1">
          <Folder className="size-3" />
          {task.project}
        </span>
      )}
      <TaskOwner card={task} />
      {task.branch && (
        <span className="flex min-w-0 max-sm:hidden">
          <BranchLabel name={task.branch} />
        </span>
      )}
      {task.usage && <span>{describeUsage(task.usage)}</span>}
      <MissionLinkBadge card={task} />
      {children} <PullRequestButton task={task} />
    </div>
  );
}
