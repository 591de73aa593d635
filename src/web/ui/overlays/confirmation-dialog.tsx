import { create } from "zustand";
import { formatCount } from "../badge.tsx";
import { Button } from "../controls/button.tsx";
import { useTextDraft } from "../forms/drafts.ts";
import { TextArea } from "../forms/field.tsx";
import { MessageText } from "../text/message-text.tsx";
import { Dialog, DialogActions } from "./dialog.tsx";

const MAX_DISPLAYED_ITEM_COUNT = 100;

export interface ConfirmationOptions {
  title: string;
  body: string;
  /** Label of the confirm button. */
  confirmLabel: string;
  danger?: boolean;
  /** If set, the dialog has a required text field with this label. */
  note?: string;
  /** Draft key under which the text field's value is stored. The caller clears the draft after sending it. */
  draftKey?: string;
  /** The affected items, shown as a list. */
  items?: string[];
}

type ConfirmationResult = { note: string | undefined } | null;
type PendingConfirmation = ConfirmationOptions & { resolveConfirmation(result: ConfirmationResult): void };

const useConfirmationStore = create<{ pending: PendingConfirmation | null }>(() => ({ pending: null }));

/** Opens a confirmation dialog. Resolves to null if the user cancels or another confirmation replaces this one. */
export function requestConfirmation(options: ConfirmationOptions): Promise<ConfirmationResult> {
  useConfirmationStore.getState().pending?.resolveConfirmation(null);
  return new Promise((resolve) => {
    function resolveConfirmation(result: ConfirmationResult) {
      useConfirmationStore.setState({ pending: null });
      resolve(result);
    }
    useConfirmationStore.setState({ pending: { ...options, resolveConfirmation } });
  });
}

function ConfirmationDialog({
  title,
  body,
  confirmLabel,
  danger,
  note: noteLabel,
  draftKey = title,
  items = [],
  resolveConfirmation,
}: PendingConfirmation) {
  const [note, setNote] = useTextDraft(draftKey);
  return (
    <Dialog title={title} role="alertdialog" onClose={() => resolveConfirmation(null)}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!noteLabel || note.trim()) resolveConfirmation({ note: noteLabel && note });
        }}
      >
        <p className="mb-3 text-soft">
          <MessageText text={body} />
        </p>
        {items.length > 0 && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          <ul tabIndex={0} className="mb-3 max-h-40 overflow-y-auto rounded-md bg-well px-3 py-2 text-xs/5">
            {items.slice(0, MAX_DISPLAYED_ITEM_COUNT).map((item) => (
              <li key={item} className="truncate">
                {item}
              </li>
            ))}
            {items.length > MAX_DISPLAYED_ITEM_COUNT && (
              <li>and {formatCount(items.length - MAX_DISPLAYED_ITEM_COUNT)} more</li>
            )}
          </ul>
        )}
        {noteLabel && <TextArea label={noteLabel} value={note} onChange={setNote} autoFocus submitsOnEnter />}
        <DialogActions focusesCancel={danger && !noteLabel} onCancel={() => resolveConfirmation(null)}>
          <Button
            type="submit"
            size="large"
            variant={danger ? "danger" : "primary"}
            autoFocus={!noteLabel && !danger}
            isDisabled={Boolean(noteLabel) && !note.trim()}
          >
            {confirmLabel}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

export function ConfirmationDialogHost() {
  const { pending } = useConfirmationStore();
  return pending && <ConfirmationDialog key={pending.title} {...pending} />;
}
