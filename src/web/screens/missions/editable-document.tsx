import { Check, Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../../ui/controls/button.tsx";
import { AutosaveTextArea } from "../../ui/forms/autosave-text-area.tsx";
import { type SaveHandler, useAutosave } from "../../ui/forms/use-autosave.ts";
import { Markdown } from "../../ui/text/markdown.tsx";
import { MessageText } from "../../ui/text/message-text.tsx";

interface Props {
  title: string;
  draftKey: string;
  saved: string;
  /** Displayed when the text is empty. */
  placeholder: string;
  isMarkdown?: boolean;
  /** Rendered next to the title. */
  titleAction?: ReactNode;
  /** Also receives the text on which the edit was based, and must preserve concurrent changes made since then. */
  onSave: SaveHandler;
}

/**
 * Removes a dossier's front matter, the sync marker comments and a heading that repeats `title`, which are shown only
 * in the editor.
 */
function stripEditorMarkup(text: string, title: string): string {
  return text
    .replace(`# ${title}\n`, (heading, offset) => (offset === 0 ? "" : heading))
    .replace(/^---\nid: .*?\n---\n/s, "")
    .replace(/^<!-- (?:operations:|T-\d+ synced ).*-->$/gm, "");
}

/** Renders text as a document, with a button that switches to inline editing. */
export function EditableDocument({
  title,
  draftKey,
  saved,
  placeholder,
  isMarkdown = true,
  titleAction,
  onSave,
}: Props) {
  const [isEditorRequested, setEditorRequested] = useState(false);
  const { field, unsavedEdit, retry } = useAutosave(saved, onSave, draftKey);
  const isEditing = isEditorRequested || unsavedEdit !== null;

  function toggleEditor() {
    // On a touch screen, pressing the button does not blur the field, so the save is triggered explicitly.
    if (unsavedEdit?.stage === "typed") void retry();
    setEditorRequested(!isEditing);
  }

  return (
    <section aria-label={title} className="grid grid-cols-1 gap-2">
      <div className="flex min-h-7 items-center gap-1">
        <h2 className="truncate font-semibold">{title}</h2>
        {titleAction}
        <Button
          size="small"
          icon={isEditing ? Check : Pencil}
          variant={isEditing ? "primary" : "plain"}
          className="ml-auto"
          onPress={toggleEditor}
        >
          {isEditing ? "Done" : "Edit"}
        </Button>
      </div>
      {isEditing ? (
        <div className="[&_textarea]:[font-variant-ligatures:none] [&_label]:sr-only [&_textarea]:max-h-none [&_textarea]:min-h-40">
          <AutosaveTextArea
            label={`Text of ${title}`}
            mono
            mergesConflicts
            autoFocus={isEditorRequested}
            draftKey={draftKey}
            saved={saved}
            placeholder={placeholder}
            onSave={onSave}
          />
        </div>
      ) : (
        <div className="document card px-4 py-3">
          {field.value.trim() === "" ? (
            <p className="text-faint">
              <MessageText text={placeholder} />
            </p>
          ) : isMarkdown ? (
            <Markdown text={stripEditorMarkup(field.value, title)} />
          ) : (
            <pre className="wrap-anywhere whitespace-pre-wrap font-mono text-xs/5">{field.value}</pre>
          )}
        </div>
      )}
    </section>
  );
}
