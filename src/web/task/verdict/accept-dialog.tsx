import type { TaskView } from "../../../contract/views/tasks.ts";
import { isTextInput, runKeyBinding } from "../../ui/keyboard-shortcuts.tsx";
import { focusWithoutScrolling } from "../../ui/layout/scrollable-tab-panel.tsx";
import { Dialog } from "../../ui/overlays/dialog.tsx";
import { FeedbackFields } from "./feedback-fields.tsx";
import { useVerdictForm, type VerdictOutcome } from "./use-verdict-form.ts";
import { clickSuggestedAction, VerdictActions } from "./verdict-actions.tsx";

interface Props {
  task: TaskView;
  onClose(): void;
  onDone?(outcome: VerdictOutcome): void;
}

/** The Review lens's verdict form as a dialog for other screens. Closing the dialog preserves the draft. */
export function AcceptDialog({ task, onClose, onDone }: Props) {
  const verdict = useVerdictForm(task, (outcome) => {
    onClose();
    onDone?.(outcome);
  });
  return (
    <Dialog title={`${task.status === "done" ? "Score" : "Review"} ${task.id}`} isForm onClose={onClose}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only hears keys from the controls inside it */}
      <div
        ref={focusWithoutScrolling}
        tabIndex={-1}
        className="grid grid-cols-1 gap-4 outline-none"
        onKeyDown={(event) =>
          runKeyBinding(event, {
            ...(!isTextInput(event.target) && verdict.scoreKeys.keys),
            "Mod+Enter": () => clickSuggestedAction(event.currentTarget),
          })
        }
      >
        <FeedbackFields verdict={verdict} />
        <VerdictActions verdict={verdict} />
      </div>
    </Dialog>
  );
}
