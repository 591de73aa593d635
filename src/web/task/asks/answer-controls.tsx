import type { Ask } from "../../../core/task/task-schemas.ts";
import { useCommandSender } from "../../api/send-command.ts";
import { Button } from "../../ui/controls/button.tsx";
import { removeSentText, useTextDraft } from "../../ui/forms/drafts.ts";
import { isSubmitKey } from "../../ui/forms/field.tsx";
import { toSingleLine } from "../../ui/text/escaped-text.tsx";
import { ErrorMessage, MessageText } from "../../ui/text/message-text.tsx";
import { AnswerButton } from "./answer-button.tsx";
import { type AskAnswer, buildAnswerForm } from "./answer-form.ts";

export function AnswerControls({ ask }: { ask: Ask }) {
  const [draft, setDraft] = useTextDraft(ask.id);
  const { send, error } = useCommandSender();
  const { choices, textField } = buildAnswerForm(ask, draft.trim());

  async function submitAnswer(askAnswer: AskAnswer) {
    if (await send("ask.answer", { id: ask.id, ...askAnswer })) removeSentText(ask.id, draft);
  }

  return (
    <>
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {choices.map((choice) => (
          <AnswerButton
            key={choice.label}
            data-key={choice.key}
            variant={choice.key === "a" ? "primary" : "plain"}
            className="whitespace-normal! h-auto! min-h-7 max-w-full py-0.5 text-left"
            onAnswer={() => submitAnswer(choice.answer)}
          >
            {choice.label}
          </AnswerButton>
        ))}
      </div>
      {ask.rule && (
        <p className="text-faint text-xs">
          <MessageText
            text={`Always allowing adds the rule \`${toSingleLine(ask.rule)}\`, which you can remove in Settings.`}
          />
        </p>
      )}
      {textField && (
        <div className="flex items-end gap-1.5">
          <textarea
            data-key="r"
            rows={1}
            aria-label={textField.label}
            placeholder={textField.label}
            value={draft}
            className="input field-sizing-content max-h-40 resize-none py-1.25"
            onChange={(event) => setDraft(event.target.value)}
            onKeyDown={(event) => {
              if (!isSubmitKey(event)) return;
              event.preventDefault();
              if (draft.trim()) void submitAnswer(textField.answer);
            }}
          />
          <Button size="large" isDisabled={!draft.trim()} onPress={() => submitAnswer(textField.answer)}>
            {textField.submitLabel}
          </Button>
        </div>
      )}
      <ErrorMessage text={error} />
    </>
  );
}
