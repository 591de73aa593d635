/** Forwards a pull request's review comments to the task's agent. */

import type { ParsedOperationInput } from "../../contract/index.ts";
import type { PullComment } from "../../contract/views/pull-requests.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { Actor } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { formatBlockquote } from "../../core/text/quote.ts";
import type { PullRequestDependencies } from "./dependencies.ts";
import { listNewComments } from "./pull-request-watcher.ts";

type CommentSelection = ParsedOperationInput<"pull.return">;

const formatComment = ({ author, text }: PullComment) => `${author}: ${text}`;

function selectComments(
  pendingComments: PullComment[],
  { id, comments, dismiss = [], outsiders }: CommentSelection,
): PullComment[] {
  const missingId = comments?.find(
    (commentId) => !pendingComments.some((comment) => comment.id === commentId),
  );
  if (missingId) {
    throw new DomainError(
      "refused",
      `The comment ${missingId} was edited, removed or returned meanwhile. Read the comments of ${id} again.`,
    );
  }
  if (comments) return pendingComments.filter((comment) => comments.includes(comment.id));
  const selectedComments = pendingComments.filter(
    (comment) => !dismiss.includes(comment.id) && (outsiders || !comment.isOutsider),
  );
  if (selectedComments.length > 0 || dismiss.length > 0) return selectedComments;
  throw new DomainError(
    "refused",
    `Every new comment is an outsider's. Read them with \`missionctl pull show ${id}\`, then pass --outsiders, --comment or --dismiss.`,
  );
}

/**
 * Returns the task to its agent with the selected comments. Comments that are neither returned nor dismissed remain
 * pending.
 */
export async function returnPullRequestComments(
  deps: Pick<PullRequestDependencies, "feed" | "tasks" | "github" | "watcher">,
  selection: CommentSelection,
  actor: Actor,
): Promise<Task> {
  const { id, dismiss = [] } = selection;
  const { tasks, github, watcher } = deps;
  github.assertConnected();
  const pull = await watcher.refreshPullRequest(id);
  const { pullRequest } = tasks.get(id);
  const pendingComments = pullRequest ? listNewComments(pull, pullRequest) : [];
  if (!pullRequest || pendingComments.length === 0)
    throw new DomainError("refused", `The pull request of ${id} has no new comments.`);
  const selectedComments = selectComments(pendingComments, selection);
  if (selectedComments.length > 0) {
    // The text is quoted so that a GitHub `@name` is not parsed as a mention of an agent.
    const generalComments = selectedComments.flatMap((comment) =>
      comment.place ? [] : formatBlockquote(formatComment(comment), Infinity),
    );
    const text = joinParagraphs(
      `From the review of pull request #${pullRequest.number}:`,
      ...generalComments,
    );
    const comments = selectedComments.flatMap((comment) =>
      comment.place ? { ...comment.place, text: formatComment(comment) } : [],
    );
    tasks.applyCommands(id, { type: "return", text, comments, allowReopen: true }, actor);
  }
  const handledComments = pendingComments.filter(
    (comment) => selectedComments.includes(comment) || dismiss.includes(comment.id),
  );
  const settled = [...pullRequest.settled, ...handledComments.map((comment) => comment.id)];
  const comments = pendingComments.length - handledComments.length;
  tasks.logEvent(id, { type: "pull-request", pullRequest: { ...pullRequest, settled, comments } });
  deps.feed.invalidateQueries("pull.show");
  return tasks.get(id);
}
