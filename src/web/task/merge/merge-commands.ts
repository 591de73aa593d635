import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { OperationInput } from "../../../contract/index.ts";
import type { MergeFailure } from "../../../contract/views/merge.ts";
import type { Card } from "../../../contract/views/tasks.ts";
import { USER_ASSIGNEE } from "../../../core/task/vocabulary.ts";
import { formatTruncatedList } from "../../../core/text/truncate.ts";
import { sendCommand } from "../../api/send-command.ts";
import { apiClient } from "../../api/session.ts";
import { removeSentText } from "../../ui/forms/drafts.ts";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { showErrorToast, showToast } from "../../ui/overlays/toast.tsx";

type MergeInput = Omit<OperationInput<"task.merge">, "id">;

/** Squash preference, stored per project because it is a project convention. */
const useSquashStore = create(persist<Record<string, boolean>>(() => ({}), { name: "missionctl.squash" }));

export function useSquashPreference({ project }: Card): boolean {
  return useSquashStore((preferences) => preferences[project ?? ""] ?? false);
}

export function setSquashPreference({ project }: Card, shouldSquash: boolean): void {
  useSquashStore.setState({ [project ?? ""]: shouldSquash });
}

export async function requestAgentResolution({ id }: Card): Promise<void> {
  const task = await sendCommand("task.resolve", { id });
  if (task && task.column === "working") showToast(`${id} is back at work, with its base taken in.`);
}

/**
 * Shows a short toast with an action instead of the server's `message`, which names CLI commands and includes full
 * output that the merge box already displays.
 */
async function reportMergeFailure(card: Card, message: string): Promise<void> {
  const status = await apiClient.call("merge.status", { id: card.id }).catch(() => null);
  const files = [...(status?.conflicts ?? []), ...(status?.unresolved ?? [])];
  const cause = files.length > 0 ? `It conflicts in ${formatTruncatedList(files)}.` : status?.setback?.text;
  if (!cause) return showErrorToast(message);
  const toastAction = { label: "Have the agent resolve it", run: () => requestAgentResolution(card) };
  showErrorToast(
    `${card.id} was not merged. ${cause}`,
    card.agent === USER_ASSIGNEE ? undefined : toastAction,
  );
}

/** Resolves to true if the task was merged. A failure is reported to the user in a toast. */
export async function mergeTask(card: Card, input: MergeInput = {}): Promise<boolean> {
  const squash = useSquashStore.getState()[card.project ?? ""];
  const reportError = (message: string) =>
    input.into ? showErrorToast(message) : void reportMergeFailure(card, message);
  return (await sendCommand("task.merge", { id: card.id, squash, ...input }, reportError)) !== null;
}

export function acceptAndMerge(card: Card, verdict: Pick<MergeInput, "scores" | "comment" | "force"> = {}) {
  return mergeTask(card, { ...verdict, accept: true });
}

export async function forceMerge(
  card: Card,
  targetBranch: string,
  failureKind: MergeFailure["kind"],
): Promise<void> {
  const skippedSteps = failureKind === "hook" ? "your commit hooks" : "the checks";
  const body = `It goes into ${targetBranch} as it is, without ${skippedSteps}. That you chose so is recorded.`;
  if (
    await requestConfirmation({
      title: `Merge ${card.id} anyway?`,
      body,
      confirmLabel: "Merge anyway",
      danger: true,
    })
  )
    await mergeTask(card, failureKind === "hook" ? { skipHooks: true } : { skipChecks: true });
}

export async function mergeIntoBranch(card: Card, targetBranch: string): Promise<void> {
  const body = `It began from ${card.base}. Whatever of that ${targetBranch} lacks goes along with it.`;
  if (
    await requestConfirmation({
      title: `Merge ${card.id} into ${targetBranch}?`,
      body,
      confirmLabel: "Merge",
    })
  )
    await mergeTask(card, { into: targetBranch });
}

export async function updateFromBase({ id }: Card, base: string, keepConflicts = false): Promise<void> {
  const task = await sendCommand("task.update", { id, keepConflicts });
  if (task && keepConflicts) showToast(`The conflicts are marked in \`${task.worktree}\`.`);
  else if (task) showToast(`${id} has all of ${base} now.`);
}

export async function commitChanges({ id }: Card, files: string[]): Promise<void> {
  const draftKey = `commit ${id}`;
  const confirmation = await requestConfirmation({
    title: `Commit to the branch of ${id}?`,
    body: "Your git hooks run on it.",
    items: files,
    note: "Message",
    confirmLabel: "Commit",
    draftKey,
  });
  if (confirmation?.note && (await sendCommand("task.commit", { id, message: confirmation.note })))
    removeSentText(draftKey, confirmation.note);
}

export async function pushBranch({ id }: Card, base = false): Promise<void> {
  const result = await sendCommand("task.push", { id, base });
  if (result) showToast(`Pushed \`${result.branch}\` to ${result.remote}.`);
}
