import { X } from "lucide-react";
import { createCheckCriterion, formatCriterion } from "../../../core/task/criteria.ts";
import type { Criterion } from "../../../core/task/task-fields.ts";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { useTextDraft } from "../../ui/forms/drafts.ts";
import { MessageText } from "../../ui/text/message-text.tsx";

interface Props {
  /** `met` is undefined for the criteria of a template, which disables their checkboxes. */
  criteria: (Criterion & { met?: boolean })[];
  draftKey: string;
  isFixed?: boolean;
  /** Resolves to true if `criteria` were saved. */
  onSave(criteria: Criterion[]): Promise<boolean>;
}

/** Holds the criterion that the user is typing and has not added yet. */
export function useCriterionDraft(draftKey: string) {
  const [text, setText] = useTextDraft(`${draftKey} criterion`);
  const [check, setCheck] = useTextDraft(`${draftKey} check`);
  const command = check.trim() || null;
  const textCriterion = text.trim() && { text: text.trim(), ticked: false, check: command, evidence: null };
  function clear() {
    setText("");
    setCheck("");
  }
  return {
    text,
    setText,
    check,
    setCheck,
    clear,
    draftCriterion: textCriterion || (command ? createCheckCriterion(command) : null),
  };
}

export function CriteriaEditor({ criteria, draftKey, isFixed, onSave: saveCriteria }: Props) {
  const { text, setText, check, setCheck, clear, draftCriterion } = useCriterionDraft(draftKey);

  async function addCriterion() {
    if (draftCriterion && (await saveCriteria([...criteria, draftCriterion]))) clear();
  }

  return (
    <>
      <ul className="grid grid-cols-1 gap-1 empty:hidden">
        {criteria.map((criterion, index) => (
          <li key={formatCriterion({ ...criterion, ticked: false })} className="flex items-start gap-2">
            <label className="flex min-w-0 flex-1 gap-2 py-0.5">
              <input
                type="checkbox"
                className="mt-0.75 size-3.5 shrink-0"
                checked={criterion.met ?? false}
                disabled={isFixed || criterion.met === undefined || criterion.check !== null}
                onChange={() =>
                  saveCriteria(criteria.with(index, { ...criterion, ticked: !criterion.ticked }))
                }
              />
              <span className="grid min-w-0">
                <MessageText text={criterion.text} />
                <span className="text-faint text-xs">
                  {criterion.check && <MessageText text={`Met when \`${criterion.check}\` passes`} />}
                  {criterion.evidence && ` Evidence: ${criterion.evidence}`}
                </span>
              </span>
            </label>
            {!isFixed && (
              <IconButton
                size="small"
                icon={X}
                label={`Remove ${criterion.text}`}
                onPress={() => saveCriteria(criteria.toSpliced(index, 1))}
              />
            )}
          </li>
        ))}
      </ul>
      {!isFixed && (
        <form
          className="flex gap-1.5"
          onSubmit={(event) => {
            event.preventDefault();
            void addCriterion();
          }}
        >
          <input
            aria-label="New criterion"
            placeholder="Add a criterion"
            className="input"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
          <input
            aria-label="Its check command"
            placeholder="Check command"
            className="input"
            value={check}
            onChange={(event) => setCheck(event.target.value)}
          />
          <Button type="submit" size="large" isDisabled={!draftCriterion}>
            Add
          </Button>
        </form>
      )}
    </>
  );
}
