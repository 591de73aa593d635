import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";

/** Creates a store that is persisted in `sessionStorage`, so that its state survives a reload of the tab. */
export function createSessionStorageStore<State>(name: string, initialState: State) {
  return create(
    persist<State>(() => initialState, {
      name: `missionctl.${name}`,
      storage: createJSONStorage(() => sessionStorage),
    }),
  );
}

const useTextDraftStore = createSessionStorageStore<Record<string, string>>("drafts", {});
const useFileDraftStore = create<Record<string, File[]>>(() => ({}));
const NO_FILES: File[] = [];

function setDraft(key: string, text: string): void {
  useTextDraftStore.setState(
    ({ [key]: _, ...otherDrafts }) => (text ? { ...otherDrafts, [key]: text } : otherDrafts),
    true,
  );
}

/** Returns the unsent text stored under `key` and its setter. The text persists across unmounts and tab reloads. */
export function useTextDraft(key: string) {
  const text = useTextDraftStore((texts) => texts[key] ?? "");
  return [text, (next: string) => setDraft(key, next)] as const;
}

/** Removes the prefix `sentText` from the draft under `key`, and keeps any text typed since. */
export function removeSentText(key: string, sentText: string): void {
  const text = useTextDraftStore.getState()[key] ?? "";
  if (text.startsWith(sentText)) setDraft(key, text.slice(sentText.length).trimStart());
}

export function useDraftFiles(key: string) {
  const files = useFileDraftStore((filesByKey) => filesByKey[key] ?? NO_FILES);
  return [files, (next: File[]) => useFileDraftStore.setState({ [key]: next })] as const;
}

export function removeSentFiles(key: string, sentFiles: File[]): void {
  useFileDraftStore.setState((filesByKey) => ({
    [key]: (filesByKey[key] ?? []).filter((file) => !sentFiles.includes(file)),
  }));
}
