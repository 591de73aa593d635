import { navigate } from "wouter/use-browser-location";
import { useCommandSender } from "../../api/send-command.ts";
import { getComparisonHref } from "../../navigation/comparison-href.ts";
import { openTaskPanel } from "../../navigation/task-route.ts";
import { showErrorToast, showToast } from "../../ui/overlays/toast.tsx";
import { readUploads } from "../brief/attachments.tsx";
import type { ComposerDraft } from "./composer-draft.ts";
import { buildTaskInput, buildTemplateInput, resolveScheduleName } from "./operation-inputs.ts";

/** Submits `draft` as a task, a comparison or a schedule. The draft is preserved if the request fails. */
export function useComposerSubmit(draft: ComposerDraft, onDone: () => void) {
  const { send, pending, error } = useCommandSender();
  const { text, files, brief, candidateAgents, isScheduled, isCompared } = draft;
  const isReady = text.trim() !== "" && !pending;

  function finishSubmit() {
    draft.clear();
    onDone();
  }

  async function buildInput(start: boolean) {
    const attachments = await readUploads(files);
    return (
      attachments && {
        ...buildTaskInput(draft),
        ...(brief.isFull && !start && { draft: true }),
        attachments,
        start,
      }
    );
  }

  async function addTask(start: boolean) {
    const input = await buildInput(start);
    const task = input && (await send("task.add", input));
    if (!task) return;
    finishSubmit();
    if (start) return openTaskPanel(task.id);
    showToast(`Saved ${task.id} ${task.draft ? "as a draft" : "to Backlog"}.`, {
      label: "Open",
      run: () => openTaskPanel(task.id),
    });
  }

  async function addComparison(start: boolean) {
    if (candidateAgents.length < 2) return showErrorToast("Choose a second agent to compare with, or none.");
    const input = await buildInput(start);
    if (!input) return;
    const { agent, model, team, newBranch, ...sharedInput } = input;
    const comparison = await send("compare.add", { ...sharedInput, agents: candidateAgents });
    if (!comparison) return;
    finishSubmit();
    navigate(getComparisonHref(comparison.id));
  }

  async function addSchedule(start: boolean) {
    if (files.length > 0)
      return showErrorToast("A schedule takes no attachments. Put them in the project instead.");
    const { toCadenceInput } = await import("../scheduling/cadence-fields.tsx");
    const name = resolveScheduleName(draft);
    if (
      !(await send("schedule.add", { ...buildTemplateInput(draft), ...toCadenceInput(brief.cadence), name }))
    )
      return;
    if (!start) await send("schedule.disable", { name });
    finishSubmit();
    navigate(`/schedules/${name}`);
  }

  const submitDraft = isScheduled ? addSchedule : isCompared ? addComparison : addTask;
  return { isReady, error, submit: (start: boolean) => isReady && submitDraft(start) };
}
