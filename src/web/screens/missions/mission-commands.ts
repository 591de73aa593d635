/**
 * Mission actions shared by drag and drop, the menu and the status picker. Each state change asks for confirmation
 * first.
 */
import { navigate } from "wouter/use-browser-location";
import { create } from "zustand";
import type { MissionCard, MissionName } from "../../../contract/views/missions.ts";
import type { MissionStage } from "../../../core/missions/stages.ts";
import { isOpenStatus } from "../../../core/task/vocabulary.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { sendCommand } from "../../api/send-command.ts";
import { getMissionHref, getMissionPath, withProjectParameter } from "../../navigation/mission-routes.ts";
import { removeSentText } from "../../ui/forms/drafts.ts";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { showToast } from "../../ui/overlays/toast.tsx";
import { STAGE_LABELS } from "./mission-data.ts";

export type MissionDestination = MissionStage | "archive";

type MissionDialogState =
  | { dialog: "mission" }
  | { dialog: "activate" | "complete" | "dispatch" | "operation" | "document"; name: string };

export const useMissionDialog = create<{ open: MissionDialogState | null }>(() => ({ open: null }));

export function openMissionDialog(open: MissionDialogState): void {
  useMissionDialog.setState({ open });
}

export function closeMissionDialog(): void {
  useMissionDialog.setState({ open: null });
}

export function getMissionDestination({ archived, stage }: MissionName): MissionDestination {
  return archived ? "archive" : stage;
}

export function canAddOperations({ archived, status }: MissionCard): boolean {
  return !archived && isOpenStatus(status);
}

/** Opens the dispatch dialog, or the existing fleet, since a mission has at most one fleet. */
export function dispatchMission({ name, hasFleet }: MissionCard): void {
  if (hasFleet) navigate(getMissionHref(name, "terminals"));
  else openMissionDialog({ dialog: "dispatch", name });
}

async function archiveMission({ name }: MissionCard): Promise<void> {
  const body = "Its folder moves to the archive with its operations and documents. Everything is kept.";
  if (!(await requestConfirmation({ title: `Archive ${name}?`, body, confirmLabel: "Archive" }))) return;
  if (await sendCommand("mission.archive", { name }))
    showToast(`Archived ${name}.`, { label: "Undo", run: () => sendCommand("mission.unarchive", { name }) });
}

async function cancelMission({ name }: MissionCard): Promise<void> {
  const draftKey = `Cancel ${name}`;
  const confirmation = await requestConfirmation({
    title: `Cancel ${name}?`,
    body: "Its agents stop, and its open operations are cancelled. All work and documents are kept.",
    confirmLabel: "Cancel mission",
    note: "Reason",
    danger: true,
    draftKey,
  });
  if (
    confirmation &&
    (await sendCommand("mission.move", { name, to: "cancelled", reason: confirmation.note }))
  )
    removeSentText(draftKey, confirmation.note ?? "");
}

async function revertMissionStage({ name, stage, archived }: MissionCard, to: MissionStage): Promise<void> {
  const body =
    stage === "active"
      ? "Its agents stop, and its operations go back to the backlog. All work is kept."
      : `It ${archived ? "leaves the archive" : "is reactivated"} with everything that it has. Nothing starts.`;
  const title = `Move ${name} to ${STAGE_LABELS[to]}?`;
  if (await requestConfirmation({ title, body, confirmLabel: "Move" }))
    await sendCommand("mission.move", { name, to });
}

export async function moveMission(mission: MissionCard, to: MissionDestination): Promise<void> {
  if (to === getMissionDestination(mission)) return;
  if (to === "archive") return archiveMission(mission);
  if (to === "planned" || to === mission.stage) return revertMissionStage(mission, to);
  if (to === "cancelled") return cancelMission(mission);
  openMissionDialog({ dialog: to === "active" ? "activate" : "complete", name: mission.name });
}

export async function deleteMission({ name }: MissionCard): Promise<void> {
  const operations = (await sendCommand("mission.show", { name }))?.operations;
  if (!operations) return;

  const isConfirmed = await requestConfirmation({
    title: `Delete ${name}?`,
    body: `Its dossier, its ${pluralize(operations.length, "operation")} and their history go for good. Its documents and branches stay. To keep everything, archive it instead.`,
    items: operations.map(({ id, title }) => `${id} ${title}`),
    confirmLabel: "Delete",
    danger: true,
  });
  const output = isConfirmed && (await sendCommand("mission.delete", { name }));
  if (!output) return;
  if (`${location.pathname}/`.startsWith(`${getMissionPath(name)}/`))
    navigate(withProjectParameter("/missions"));
  const retainedMessages = [
    ...output.kept.map((directory) => `Its files are in \`${directory}\`.`),
    ...(output.branches.length > 0 ? [`Its work is on \`${output.branches.join("`, `")}\`.`] : []),
  ];
  showToast([`Deleted ${name}.`, ...retainedMessages].join("\n"));
}
