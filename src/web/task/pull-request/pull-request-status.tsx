import { Upload } from "lucide-react";
import { useState } from "react";
import type { PullCheck, PullComment, PullView } from "../../../contract/views/pull-requests.ts";
import type { Card } from "../../../contract/views/tasks.ts";
import { isPullRequestOpen } from "../../../core/task/pull-request.ts";
import { isInProgressStatus } from "../../../core/task/vocabulary.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { useCommandSender } from "../../api/send-command.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { showToast } from "../../ui/overlays/toast.tsx";
import { ExternalLink } from "../../ui/text/external-link.tsx";
import { ErrorMessage } from "../../ui/text/message-text.tsx";
import { RelativeTime } from "../../ui/text/time.tsx";
import { CHECK_RESULT_TONES, PullRequestBadges } from "../indicators/pull-request-badges.tsx";

const CHECK_RESULT_LABELS = { failed: "Failed", pending: "Running", passed: "Passed" };
const CHECK_RESULT_ORDER = Object.keys(CHECK_RESULT_LABELS);

function CheckList({ checks }: { checks: PullCheck[] }) {
  if (checks.length === 0) return <p className="text-faint">GitHub reports no checks.</p>;
  const sortedChecks = checks.toSorted(
    (left, right) => CHECK_RESULT_ORDER.indexOf(left.result) - CHECK_RESULT_ORDER.indexOf(right.result),
  );
  return (
    <ul aria-label="Checks" className="card divide-y">
      {sortedChecks.map(({ name, result, url }) => (
        <li key={`${name} ${url}`} className="flex items-center justify-between gap-3 px-3 py-1.5">
          <span className="min-w-0 flex-1 truncate">
            {url ? <ExternalLink href={url}>{name}</ExternalLink> : name}
          </span>
          <Badge tone={CHECK_RESULT_TONES[result]}>{CHECK_RESULT_LABELS[result]}</Badge>
        </li>
      ))}
    </ul>
  );
}

function CommentRow({
  comment,
  isSelected,
  onToggle,
}: {
  comment: PullComment;
  isSelected: boolean;
  onToggle(): void;
}) {
  const { author, isOutsider, at, place: diffLocation, text } = comment;
  return (
    <label className="flex items-start gap-2.5 px-3 py-2.5">
      <input type="checkbox" className="mt-1" checked={isSelected} onChange={onToggle} />
      <span className="grid min-w-0 flex-1 grid-cols-1 gap-1">
        <span className="flex flex-wrap items-center gap-x-2">
          <span className="font-medium">{author}</span>
          {isOutsider && (
            <Badge title="GitHub shows them as neither an owner, a member nor a collaborator">Outsider</Badge>
          )}
          {diffLocation && (
            <code className="wrap-anywhere text-faint text-xs">
              {diffLocation.path}:{diffLocation.line}
            </code>
          )}
          <RelativeTime at={at} timeStyle="ago" />
        </span>
        {diffLocation?.quote && (
          <code className="truncate rounded bg-well px-2 py-0.5 text-soft text-xs">{diffLocation.quote}</code>
        )}
        {/* Rendered as plain text, exactly as the agent receives it, because markup could hide content. */}
        <span className="wrap-anywhere whitespace-pre-wrap">{text}</span>
      </span>
    </label>
  );
}

export function PullRequestStatus({
  task,
  view,
  onChangesRequested,
}: {
  task: Card;
  view: PullView;
  onChangesRequested(): void;
}) {
  const { id } = task;
  const { pullRequest, checks, comments, hasUnpushed } = view;
  const [toggledIds, setToggledIds] = useState<string[]>([]);
  const { send, pending, error } = useCommandSender();
  if (!pullRequest) return null;
  // Comments by outsiders are unselected by default, so the agent receives them only if the user selects them.
  const isSelected = (comment: PullComment) => comment.isOutsider === toggledIds.includes(comment.id);
  const listCommentIds = (selectionState: boolean) =>
    comments.flatMap((comment) => (isSelected(comment) === selectionState ? comment.id : []));
  const selectedCount = listCommentIds(true).length;
  const isBusy = isInProgressStatus(task.status);

  async function requestChanges() {
    const result = await send("pull.return", {
      id,
      comments: listCommentIds(true),
      dismiss: listCommentIds(false),
    });
    if (!result || selectedCount === 0) return;
    showToast(`${id} went back to its agent with ${pluralize(selectedCount, "comment")}.`);
    onChangesRequested();
  }

  return (
    <div className="grid grid-cols-1 gap-4">
      <div className="flex flex-wrap items-center gap-1">
        <PullRequestBadges pullRequest={pullRequest} />
        <span className="ml-auto">
          <ExternalLink href={pullRequest.url}>Open on GitHub</ExternalLink>
        </span>
      </div>
      {hasUnpushed && isPullRequestOpen(pullRequest) && (
        <div className="card flex items-center justify-between gap-3 px-3 py-2">
          <p>The task has work that the pull request lacks.</p>
          <Button
            icon={Upload}
            isDisabled={isBusy}
            isPending={pending === "pull.open"}
            onPress={() => send("pull.open", { id })}
          >
            Push
          </Button>
        </div>
      )}
      <CheckList checks={checks} />
      {comments.length > 0 && (
        <>
          <fieldset aria-label="New comments" className="card min-w-0 divide-y">
            {comments.map((comment) => (
              <CommentRow
                key={comment.id}
                comment={comment}
                isSelected={isSelected(comment)}
                onToggle={() =>
                  setToggledIds(
                    toggledIds.includes(comment.id)
                      ? toggledIds.filter((commentId) => commentId !== comment.id)
                      : [...toggledIds, comment.id],
                  )
                }
              />
            ))}
          </fieldset>
          <div className="flex flex-wrap items-center justify-end gap-3">
            <p className="flex-1 text-faint text-xs max-sm:basis-full">
              {isBusy
                ? "They can be returned once the agent has delivered."
                : "Those that you leave unticked are dismissed."}
            </p>
            <Button
              size="large"
              variant="primary"
              isDisabled={isBusy && selectedCount > 0}
              isPending={pending === "pull.return"}
              onPress={requestChanges}
            >
              {selectedCount > 0
                ? `Return ${pluralize(selectedCount, "comment")} to the agent`
                : "Dismiss comments"}
            </Button>
          </div>
        </>
      )}
      <ErrorMessage text={error} />
    </div>
  );
}
