import type { ReactNode } from "react";
import { useState } from "react";
import { Button } from "../controls/button.tsx";
import { useTextDraft } from "./drafts.ts";
import { TextArea } from "./field.tsx";

interface Props {
  label: string;
  submitLabel: string;
  initialText: string;
  /** Key under which the edited text is stored until it is saved or discarded. */
  draftKey: string;
  children?: ReactNode;
  /** Resolves to null if the server rejects `text`. */
  onSave(text: string): Promise<unknown>;
  onClose(): void;
}

/** Inline text editor with an explicit save button instead of autosave. */
export function InlineTextForm({
  label,
  submitLabel,
  initialText,
  draftKey,
  children,
  onSave,
  onClose,
}: Props) {
  const [draft, setDraft] = useTextDraft(draftKey);
  const [text, setText] = useState(draft || initialText);
  const [isPending, setPending] = useState(false);

  function closeForm() {
    setDraft("");
    onClose();
  }

  async function saveText() {
    setPending(true);
    if (await onSave(text)) closeForm();
    setPending(false);
  }

  return (
    <div className="grid grid-cols-1 gap-2">
      <TextArea
        autoFocus
        label={label}
        value={text}
        onChange={(newText) => {
          setText(newText);
          setDraft(newText);
        }}
      />
      <div className="flex flex-wrap items-center gap-1.5">
        {children}
        <Button className="ml-auto" onPress={closeForm}>
          Cancel
        </Button>
        <Button variant="primary" isDisabled={isPending || !text.trim()} onPress={saveText}>
          {submitLabel}
        </Button>
      </div>
    </div>
  );
}
