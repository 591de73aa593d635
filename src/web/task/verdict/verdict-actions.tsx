import { Check, RotateCw, Star, Undo2 } from "lucide-react";
import { SCORE_REQUIRED_MESSAGE } from "../../../core/task/vocabulary.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { Button } from "../../ui/controls/button.tsx";
import { ShortcutKeys } from "../../ui/keyboard-shortcuts.tsx";
import { ErrorMessage, MessageText } from "../../ui/text/message-text.tsx";
import { needsVerification, reverifyTask } from "../actions/task-commands.ts";
import { AnswerButton } from "../asks/answer-button.tsx";
import { capitalizeText } from "../labels.ts";
import { AcceptAndMergeButton } from "../merge/accept-and-merge-button.tsx";
import { MergeStatusSummary } from "../merge/merge-status-summary.tsx";
import type { VerdictForm } from "./use-verdict-form.ts";

/**
 * Truncates the command in `reason` to 24 characters, so that a long command does not hide the explanation after it.
 */
function truncateCommand(reason: string): string {
  return reason.replace(/`(.{24}).{2,}`/s, "`$1…`");
}

function UnmetRequirements({
  verdict: { unmetRequirements, task, accept, error },
}: {
  verdict: VerdictForm;
}) {
  if (unmetRequirements.length === 0) return null;
  // Every task that requires a score starts with `NEEDS_SCORE` unmet, so show a warning only after Accept has failed.
  if (!error && unmetRequirements.every((item) => item === SCORE_REQUIRED_MESSAGE))
    return <p className="text-faint text-xs">Accepting it takes at least one score.</p>;
  return (
    <div className="grid grid-cols-1 gap-1.5 rounded-md bg-amber/10 px-2.5 py-2 text-xs">
      <ul aria-label="Not met yet" className="grid grid-cols-1 gap-1">
        {unmetRequirements.map((reason) => (
          <li key={reason} className="line-clamp-3">
            <MessageText text={capitalizeText(truncateCommand(reason))} />
          </li>
        ))}
      </ul>
      <div className="flex gap-1.5">
        {needsVerification(task) && (
          <Button size="small" icon={RotateCw} onPress={() => reverifyTask(task)}>
            Verify again
          </Button>
        )}
        <AnswerButton size="small" onAnswer={() => accept(true)}>
          Accept by force
        </AnswerButton>
      </div>
    </div>
  );
}

/**
 * Renders the verdict buttons in a fixed order. The suggested action has the primary style and is triggered by
 * Ctrl+Enter.
 */
export function VerdictActions({
  verdict,
  showsShortcuts,
}: {
  verdict: VerdictForm;
  showsShortcuts?: boolean;
}) {
  const { task, comments, suggestsChanges, sendsFailureReport, pending, error } = verdict;
  const getButtonProps = (isSuggested: boolean) =>
    ({
      size: "large",
      variant: isSuggested ? "primary" : "plain",
      "data-suggested": isSuggested || undefined,
    }) as const;
  if (task.status === "done") {
    return (
      <div className="grid grid-cols-1 gap-2">
        <ErrorMessage text={error} />
        <AnswerButton
          {...getButtonProps(true)}
          icon={Star}
          isPending={pending !== null}
          onAnswer={verdict.scoreCompletedTask}
        >
          Save the feedback
        </AnswerButton>
      </div>
    );
  }
  return (
    <div className="grid grid-cols-1 gap-2">
      <MergeStatusSummary task={task} />
      <UnmetRequirements verdict={verdict} />
      <ErrorMessage text={error} />
      {suggestsChanges && (
        <p className="text-faint text-xs">
          Return is suggested.
          {comments.length > 0 && ` It sends ${pluralize(comments.length, "line comment")}.`}
          {sendsFailureReport && " It sends what failed."}
        </p>
      )}
      <div className="grid grid-cols-2 gap-1.5">
        <AnswerButton
          {...getButtonProps(suggestsChanges)}
          data-key="r"
          icon={Undo2}
          isPending={pending === "task.return" || pending === "task.say"}
          onAnswer={verdict.requestChanges}
        >
          Return {showsShortcuts && <ShortcutKeys keys="R" hint />}
        </AnswerButton>
        <AnswerButton
          {...getButtonProps(!suggestsChanges)}
          data-key="a"
          icon={Check}
          isPending={pending === "task.accept"}
          onAnswer={() => verdict.accept()}
        >
          Accept {showsShortcuts && <ShortcutKeys keys="A" hint />}
        </AnswerButton>
        <AcceptAndMergeButton
          card={task}
          size="large"
          className="col-span-2"
          data-key="m"
          onAnswer={verdict.acceptAndMerge}
        >
          {showsShortcuts && <ShortcutKeys keys="M" hint />}
        </AcceptAndMergeButton>
      </div>
    </div>
  );
}

export function clickSuggestedAction(container: Element | null): void {
  container?.querySelector<HTMLElement>("[data-suggested]")?.click();
}
