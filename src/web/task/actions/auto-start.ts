import { sendCommand } from "../../api/send-command.ts";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";

export async function setAutoStart(value: boolean): Promise<void> {
  const confirmation = {
    title: "Turn on auto-start?",
    body: "Backlog tasks start by themselves as slots come free, even with no browser open, and their work may cost money. Drafts and stopped tasks are left alone.",
    confirmLabel: "Turn on",
  };
  if (!value || (await requestConfirmation(confirmation)))
    await sendCommand("config.set", { key: "autoStart.enabled", value });
}
