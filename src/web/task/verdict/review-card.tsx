import clsx from "clsx";
import { Check, FileDiff, Star, Undo2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { getReviewHref } from "../../navigation/review-route.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Markdown } from "../../ui/text/markdown.tsx";
import { acceptTask, moveTasks, showAcceptedToast } from "../actions/task-commands.ts";
import { AnswerButton } from "../asks/answer-button.tsx";
import { CriteriaResults } from "../criteria/criteria-results.tsx";
import { isReviewDraftEmpty, useReviewDraft } from "../feedback/review-draft.ts";
import { DiffStatLabel, TaskStateIcon } from "../indicators/task-indicators.tsx";
import { AcceptAndMergeButton } from "../merge/accept-and-merge-button.tsx";
import { acceptAndMerge } from "../merge/merge-commands.ts";
import { AcceptDialog } from "./accept-dialog.tsx";
import type { VerdictOutcome } from "./use-verdict-form.ts";

/**
 * Accept and merge act in one click, but open `AcceptDialog` if the task has unmet gate conditions or the user has a
 * review draft.
 */
export function VerdictButtons({
  task,
  onDone = (outcome) => outcome === "Accepted" && showAcceptedToast([task]),
}: {
  task: TaskView;
  onDone?(outcome: VerdictOutcome): void;
}) {
  const [isScoring, setScoring] = useState(false);
  const draft = useReviewDraft(task);
  const hasDraft = !isReviewDraftEmpty(draft);

  async function handleAccept() {
    if (hasDraft || task.unmet.length > 0) setScoring(true);
    else if ((await acceptTask(task)).length > 0) onDone("Accepted");
  }

  async function handleMerge() {
    if (hasDraft || task.unmet.length > 0) setScoring(true);
    else if (await acceptAndMerge(task)) onDone("Accepted and merged");
  }

  async function handleRequestChanges() {
    if (hasDraft) setScoring(true);
    else if ((await moveTasks([task], "queued")).length > 0) onDone("Returned");
  }

  return (
    <div className="flex flex-wrap gap-1.5 max-sm:[&_.lucide:not(.lucide-loader-circle)]:hidden">
      <AnswerButton
        variant={task.verdict === "failed" ? "plain" : "primary"}
        icon={Check}
        data-key="a"
        onAnswer={handleAccept}
      >
        Accept
      </AnswerButton>
      <AcceptAndMergeButton card={task} data-key="m" onAnswer={handleMerge} />
      <Button icon={Star} onPress={() => setScoring(true)}>
        Score
      </Button>
      <Button
        variant={task.verdict === "failed" ? "primary" : "plain"}
        icon={Undo2}
        data-key="r"
        onPress={handleRequestChanges}
      >
        Return{draft.comments.length > 0 && ` with ${pluralize(draft.comments.length, "comment")}`}
      </Button>

      {isScoring && <AcceptDialog task={task} onDone={onDone} onClose={() => setScoring(false)} />}
    </div>
  );
}

/** Opens the scoring dialog for a task that is already done. */
export function ScoreTaskButton({ task }: { task: TaskView }) {
  const [isScoring, setScoring] = useState(false);
  return (
    <>
      <Button size="small" icon={Star} className="justify-self-start" onPress={() => setScoring(true)}>
        {task.score === null ? "Score it" : "Score it again"}
      </Button>
      {isScoring && <AcceptDialog task={task} onClose={() => setScoring(false)} />}
    </>
  );
}

interface Props {
  task: TaskView;
  /** Set to false if the summary is already displayed directly above the card. */
  showsSummary?: boolean;
  className?: string;
}

export function ReviewCard({ task, showsSummary = true, className }: Props) {
  const getTaskHref = useTaskHref();
  return (
    <fieldset aria-label="Ready for review" className={clsx("grid min-w-0 grid-cols-1 gap-2.5", className)}>
      <p className="flex items-center gap-1.5 font-medium text-review text-xs">
        <TaskStateIcon state="review" />
        Ready for review
        <Link href={getReviewHref(task.id)} className="link ml-auto font-normal">
          Open in Review
        </Link>
      </p>
      {showsSummary && task.summary && <Markdown text={task.summary} />}
      <CriteriaResults task={task} />
      <div className="flex flex-wrap items-center justify-between gap-2">
        <VerdictButtons task={task} />
        {task.stat && (
          <Link
            href={getTaskHref(task.id, "changes")}
            className="flex h-7 items-center gap-1.5 rounded-md px-2 text-soft hover:bg-wash"
          >
            <FileDiff />
            {pluralize(task.stat.files, "file")} changed <DiffStatLabel stat={task.stat} />
          </Link>
        )}
      </div>
    </fieldset>
  );
}
