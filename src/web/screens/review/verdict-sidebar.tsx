import { useEffect, useRef } from "react";
import { navigate } from "wouter/use-browser-location";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { getReviewHref } from "../../navigation/review-route.ts";
import { ACTIVATION_DELAY_MS } from "../../task/asks/answer-button.tsx";
import { requestDiffLocation } from "../../task/diff/diff-location.ts";
import { FeedbackFields } from "../../task/verdict/feedback-fields.tsx";
import { useVerdictForm, type VerdictOutcome } from "../../task/verdict/use-verdict-form.ts";
import { clickSuggestedAction, VerdictActions } from "../../task/verdict/verdict-actions.tsx";
import { isTextInput, ShortcutKeys, useShortcuts } from "../../ui/keyboard-shortcuts.tsx";

const VERDICT_KEYS = ["a", "m", "r"];

/** Prevents an auto-repeating key, or text typed while no field has focus, from triggering a verdict shortcut. */
function useAccidentalKeyGuard(): void {
  useEffect(() => {
    let lastLetterAt = Number.NEGATIVE_INFINITY;
    function handleKeyDown(event: KeyboardEvent): void {
      const { key = "", repeat, timeStamp } = event;
      const isShortcutCandidate =
        !event.ctrlKey && !event.metaKey && !isTextInput(event.target as EventTarget);
      const isAccidentalShortcut =
        isShortcutCandidate &&
        VERDICT_KEYS.includes(key.toLowerCase()) &&
        (repeat || timeStamp - lastLetterAt < ACTIVATION_DELAY_MS);
      const isRepeatedEnter = repeat && key === "Enter" && (event.ctrlKey || event.metaKey);
      if (isAccidentalShortcut || isRepeatedEnter) event.preventDefault();
      lastLetterAt = /^[\p{L} ]$/u.test(key) ? timeStamp : Number.NEGATIVE_INFINITY;
    }
    addEventListener("keydown", handleKeyDown, true);
    return () => removeEventListener("keydown", handleKeyDown, true);
  }, []);
}

/** Renders the verdict form in a sidebar next to the evidence tabs. */
export function VerdictSidebar({ task, onDone }: { task: TaskView; onDone(outcome: VerdictOutcome): void }) {
  const sidebarRef = useRef<HTMLElement>(null);
  const verdict = useVerdictForm(task, onDone);
  const createClickHandler = (key: string) => () =>
    sidebarRef.current?.querySelector<HTMLElement>(`[data-key=${key}]`)?.click();
  useAccidentalKeyGuard();
  useShortcuts({
    ...verdict.scoreKeys.keys,
    ...Object.fromEntries(VERDICT_KEYS.map((key) => [key, createClickHandler(key)])),
    f: () => verdict.commentField.current?.focus(),
    "Mod+Enter": () => clickSuggestedAction(sidebarRef.current),
  });
  return (
    <section
      ref={sidebarRef}
      tabIndex={-1}
      aria-label="Verdict"
      className="flex w-76 shrink-0 flex-col border-l outline-none"
      onKeyDown={({ key, target, currentTarget }) =>
        key === "Escape" && isTextInput(target) && currentTarget.focus()
      }
    >
      <div className="relative min-h-0 flex-1 overflow-y-auto px-3.5 py-3">
        <div className="mb-2 flex items-center gap-1 text-faint text-xs">
          <h3 className="flex-1 font-semibold text-ink text-sm">Your verdict</h3>
          <ShortcutKeys keys="1–5" /> score <span className="w-1" /> <ShortcutKeys keys="F" /> comment
        </div>
        <FeedbackFields
          verdict={verdict}
          onOpenComment={(anchor) => {
            requestDiffLocation({ id: task.id, path: anchor.path, anchor });
            navigate(getReviewHref(task.id, "changes"));
          }}
        />
      </div>
      <div className="border-t p-3.5">
        <VerdictActions verdict={verdict} showsShortcuts />
      </div>
    </section>
  );
}
