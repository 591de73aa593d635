import { Plus } from "lucide-react";
import { useProjects } from "../../../api/queries.ts";
import { sendCommand } from "../../../api/send-command.ts";
import { openTaskPanel } from "../../../navigation/task-route.ts";
import { useDefaultProject } from "../../../task/properties/default-properties.ts";
import { useTextDraft } from "../../../ui/forms/drafts.ts";
import { isSubmitKey } from "../../../ui/forms/field.tsx";
import { showToast } from "../../../ui/overlays/toast.tsx";

/**
 * Returns a function that adds `prompt` as a backlog task in the composer's default project and resolves to true on
 * success.
 */
export function useAddToBacklog() {
  const project = useDefaultProject() ?? undefined;
  const projectSuffix = useProjects().length > 1 ? ` in ${project}` : "";
  return async (prompt: string) => {
    const task = await sendCommand("task.add", { prompt, project });
    // The toast links to the task, because its card may be scrolled out of view or hidden by a filter.
    if (task)
      showToast(`Saved ${task.id} to Backlog${projectSuffix}.`, {
        label: "Open",
        run: () => openTaskPanel(task.id),
      });
    return task !== null;
  };
}

export function QuickAddField() {
  const [text, setText] = useTextDraft("backlog");
  const addToBacklog = useAddToBacklog();
  return (
    <label className="mx-1.5 mb-1.5 flex gap-1.5 rounded-lg border border-edge border-dashed px-2.5 py-1.5 focus-within:border-accent focus-within:border-solid focus-within:bg-surface">
      <Plus className="mt-0.75 text-faint" />
      <textarea
        aria-label="Add a task to Backlog"
        placeholder="Add a task"
        rows={1}
        value={text}
        className="field-sizing-content max-h-40 min-w-0 flex-1 resize-none outline-none"
        onChange={(event) => setText(event.target.value)}
        onKeyDown={async (event) => {
          if (event.key === "Escape") event.currentTarget.blur();
          if (!isSubmitKey(event)) return;
          event.preventDefault();
          if (!text.trim()) return;
          // Clears the field immediately so that the next task can be typed, and restores the text on failure.
          const field = event.currentTarget;
          setText("");
          if (!(await addToBacklog(text))) setText([text, field.value].filter(Boolean).join("\n"));
        }}
      />
    </label>
  );
}
