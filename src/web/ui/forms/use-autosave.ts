import { useId } from "react";
import { create } from "zustand";
import { createSessionStorageStore } from "./drafts.ts";

/**
 * How long an accepted edit stays displayed. Allows the saved value to arrive over the event stream, so that the old
 * value never flashes.
 */
const EDIT_CLEANUP_DELAY_MS = 1000;

interface PendingEdit {
  text: string;
  /** The saved value at the time that editing began. */
  base: string;
  stage: "typed" | "sent" | "refused";
  /** The saved value that this edit replaced. Set when the server accepts the edit. */
  takenOver?: string;
}
type PendingEdits = Record<string, PendingEdit>;

const usePersistedEdits = createSessionStorageStore<PendingEdits>("edits", {});
const useTransientEdits = create<PendingEdits>(() => ({}));

// The outcome of a save that was pending when the page unloaded is unknown, so reset every restored edit to `typed`.
usePersistedEdits.setState((edits) =>
  Object.fromEntries(Object.entries(edits).map(([key, edit]) => [key, { ...edit, stage: "typed" as const }])),
);

/** Saves `text`, which was edited from `base`. Resolves to null if the save was rejected. */
export type SaveHandler = (text: string, base: string) => unknown;

/**
 * Manages a field that shows `saved` until it is edited, and calls `save` on blur. The edited text is kept until the
 * server accepts it; with `draftKey`, it also persists across reloads and navigation.
 */
export function useAutosave(saved: string, save: SaveHandler, draftKey?: string) {
  const fallbackKey = useId();
  const key = draftKey ?? fallbackKey;
  const useEdits: typeof useTransientEdits = draftKey ? usePersistedEdits : useTransientEdits;
  const storedEdit = useEdits((edits) => edits[key]);
  const edit = storedEdit?.takenOver === undefined || storedEdit.takenOver === saved ? storedEdit : undefined;
  const getLatestEdit = () => useEdits.getState()[key];
  const setEdit = (next: PendingEdit | null) =>
    useEdits.setState(
      ({ [key]: _, ...otherEdits }) => (next ? { ...otherEdits, [key]: next } : otherEdits),
      true,
    );

  async function submitEdit(base = edit?.base) {
    if (!edit || base === undefined) return;
    const { text } = edit;
    if (text === saved || text === base) return setEdit(null);
    const sentEdit: PendingEdit = { text, base, stage: "sent" };
    setEdit(sentEdit);
    const isAccepted = (await save(text, base)) !== null;
    const currentEdit = getLatestEdit();
    if (currentEdit !== sentEdit)
      return currentEdit && isAccepted ? setEdit({ ...currentEdit, base: text }) : undefined;
    if (!isAccepted) return setEdit({ ...sentEdit, stage: "refused" });
    const acceptedEdit = { ...sentEdit, base: text, takenOver: saved };
    setEdit(acceptedEdit);
    setTimeout(() => getLatestEdit() === acceptedEdit && setEdit(null), EDIT_CLEANUP_DELAY_MS);
  }

  return {
    field: {
      value: edit?.text ?? saved,
      "aria-invalid": edit?.stage === "refused" || undefined,
      onChange: (text: string) => setEdit({ text, base: edit?.base ?? saved, stage: "typed" }),
      onBlur: () => void (edit?.stage === "typed" && submitEdit()),
    },
    unsavedEdit: edit && edit.stage !== "sent" && edit.text !== saved ? edit : null,
    /** Resubmits the edit, overwriting the currently saved value. */
    overwrite: () => submitEdit(saved),
    retry: () => edit?.stage !== "sent" && submitEdit(),
    discard: () => setEdit(null),
  };
}
