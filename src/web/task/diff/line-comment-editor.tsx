import { Trash2 } from "lucide-react";
import { useEffect, useRef } from "react";
import { IconButton } from "../../ui/controls/button.tsx";
import { isSubmitKey } from "../../ui/forms/field.tsx";
import type { LineAnchor } from "../feedback/review-draft.ts";

interface Props {
  anchor: LineAnchor;
  text: string;
  /** Whether the user has opened this comment for editing. If true, the textarea receives focus. */
  isEditing: boolean;
  onChange(text: string): void;
  onFocus(): void;
  onBlur(): void;
  /** Called when editing ends, to return focus to the diff. */
  onDone(): void;
}

/** Edits a draft line comment. `onChange` is called on every keystroke, so there is no save button. */
export function LineCommentEditor({ anchor, text, isEditing, onChange, onFocus, onBlur, onDone }: Props) {
  const textareaRef = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    const element = textareaRef.current;
    if (!isEditing || !element || document.activeElement === element) return;
    element.focus({ preventScroll: true });
    element.setSelectionRange(element.value.length, element.value.length);
  }, [isEditing]);
  return (
    <div className="grid grid-cols-[minmax(0,42rem)_auto] items-start justify-start gap-1 border-y bg-well px-3 py-2">
      <textarea
        ref={textareaRef}
        rows={1}
        aria-label={`Your comment on line ${anchor.line}`}
        placeholder="What should change here?"
        value={text}
        className="input field-sizing-content resize-none py-1.25"
        onChange={(event) => onChange(event.target.value)}
        onFocus={onFocus}
        onBlur={onBlur}
        onKeyDown={(event) => {
          if (!isSubmitKey(event) && event.key !== "Escape") return;
          event.preventDefault();
          event.stopPropagation();
          onDone();
        }}
      />
      <IconButton
        icon={Trash2}
        label="Remove the comment"
        className="mt-0.5"
        onPress={() => {
          onChange("");
          onDone();
        }}
      />
      <p className="text-faint text-xs">A draft. It goes to the agent when you return the task.</p>
    </div>
  );
}
