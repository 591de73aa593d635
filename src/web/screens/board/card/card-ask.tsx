import clsx from "clsx";
import type { Card } from "../../../../contract/views/tasks.ts";
import { describeAction } from "../../../../core/history/describe-action.ts";
import type { Ask } from "../../../../core/task/task-schemas.ts";
import { sendCommand } from "../../../api/send-command.ts";
import { openTaskPanel } from "../../../navigation/task-route.ts";
import { AnswerButton } from "../../../task/asks/answer-button.tsx";
import { buildAnswerForm } from "../../../task/asks/answer-form.ts";
import { stripDirectoryPrefix } from "../../../task/labels.ts";
import { Button } from "../../../ui/controls/button.tsx";
import { toSingleLine } from "../../../ui/text/escaped-text.tsx";
import { MessageText } from "../../../ui/text/message-text.tsx";

const MAX_INLINE_TEXT_LENGTH = 120;
const MAX_OPTION_COUNT = 4;

const OPEN_BUTTON_LABELS: Partial<Record<Ask["kind"], string>> = {
  permission: "Inspect",
  plan: "Read the plan",
};

function isShortSingleLine(text: string): boolean {
  return text.length <= MAX_INLINE_TEXT_LENGTH && toSingleLine(text) === text;
}

/** True if the card can display all of the ask. Only then can the user allow it or select an option from the card. */
function canShowInFull({ kind, action, opens, options = [], edit, text }: Ask): boolean {
  if (edit) return text.length <= MAX_INLINE_TEXT_LENGTH;
  if (kind === "budget") return true;
  if (kind === "question")
    return options.length <= MAX_OPTION_COUNT && [text, ...options].every(isShortSingleLine);
  if (!action || action.kind === "edit" || action.kind === "other" || opens?.length) return false;
  return isShortSingleLine(describeAction(action));
}

function AskSummary({ ask, worktree }: { ask: Ask; worktree: string | null }) {
  // A three-line excerpt of a plan's Markdown is not useful.
  if (ask.kind === "plan") return null;
  const { action } = ask;
  return (
    <p className={clsx("wrap-anywhere", canShowInFull(ask) ? "whitespace-pre-wrap" : "line-clamp-3")}>
      {action?.kind === "execute" ? (
        <code className="text-2xs">{toSingleLine(action.command)}</code>
      ) : (
        <MessageText
          text={stripDirectoryPrefix(worktree, action ? toSingleLine(describeAction(action)) : ask.text)}
        />
      )}
    </p>
  );
}

function AskChoiceButtons({ ask }: { ask: Ask }) {
  const isShownInFull = ask.kind === "failure" || canShowInFull(ask);
  // A truncated permission request can still be denied. "Always allow" is never offered on a card.
  const choices = buildAnswerForm(ask).choices.filter(({ answer }) =>
    isShownInFull ? !answer.always : ask.kind === "permission" && answer.text === "deny",
  );
  return (
    <>
      {(!isShownInFull || choices.length === 0) && (
        <Button size="small" onPress={() => openTaskPanel(ask.task)}>
          {OPEN_BUTTON_LABELS[ask.kind] ?? "Answer"}
        </Button>
      )}
      {choices.map(({ label, answer }) => (
        <AnswerButton
          key={label}
          size="small"
          className="wrap-anywhere whitespace-normal! h-auto! min-h-6 max-w-full py-0.5 text-left"
          onAnswer={() => sendCommand("ask.answer", { id: ask.id, ...answer })}
        >
          {label === "Allow once" ? "Allow" : label}
        </AnswerButton>
      ))}
    </>
  );
}

/** Shows why `card` needs the user's attention, with the answers that can be given from the card. */
export function CardAsk({ card }: { card: Card }) {
  const ask = card.asks.find((candidate) => candidate.kind !== "review");
  if (!ask) {
    // The state pill and the badges already display these reasons.
    const isReasonShown = card.status === "review" || card.state === "stalled" || card.overdue || card.stale;
    return card.attention && !isReasonShown && <p className="text-needs text-xs">{card.attention}</p>;
  }
  const isFailure = ask.kind === "failure";

  return (
    <div
      className={clsx(
        "my-0.5 grid grid-cols-1 gap-1 rounded-md p-2 text-xs",
        isFailure ? "bg-bad/7" : "bg-amber/10",
      )}
    >
      <p className={clsx("truncate font-medium", isFailure ? "text-bad" : "text-needs")}>
        {card.attention}
        {card.asks.length > 1 && ` (1 of ${card.asks.length})`}
      </p>
      <AskSummary ask={ask} worktree={card.worktree} />
      <div className="mt-1 flex flex-wrap gap-1">
        <AskChoiceButtons key={ask.id} ask={ask} />
      </div>
    </div>
  );
}
