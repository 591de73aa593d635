import { useQuery } from "@tanstack/react-query";
import type { Card } from "../../../contract/views/tasks.ts";
import { createQueryOptions, useApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { Dialog } from "../../ui/overlays/dialog.tsx";
import { GitHubConnectForm } from "./github-connect-form.tsx";
import { PullRequestForm } from "./pull-request-form.tsx";
import { PullRequestStatus } from "./pull-request-status.tsx";

function PullRequestDialogContent({ task, onClose }: { task: Card; onClose(): void }) {
  // `gcTime: 0` refetches from GitHub each time the dialog opens.
  const query = useQuery({ ...createQueryOptions("pull.show", { id: task.id }), gcTime: 0 });
  return (
    <QueryBoundary query={query}>
      {(view) => (
        <div className="grid grid-cols-1 gap-5">
          <PullRequestStatus task={task} view={view} onChangesRequested={onClose} />
          {view.preview && <PullRequestForm id={task.id} preview={view.preview} onCancel={onClose} />}
        </div>
      )}
    </QueryBoundary>
  );
}

export function PullRequestDialog({ task, onClose }: { task: Card; onClose(): void }) {
  return (
    <Dialog title={`Pull request for ${task.id}`} wide isForm onClose={onClose}>
      <QueryBoundary query={useApi("github.show", {})}>
        {({ from: tokenSource, api }) =>
          tokenSource ? (
            <PullRequestDialogContent task={task} onClose={onClose} />
          ) : (
            <GitHubConnectForm api={api} onCancel={onClose} />
          )
        }
      </QueryBoundary>
    </Dialog>
  );
}
