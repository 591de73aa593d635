import type { Card } from "../../../contract/views/tasks.ts";
import { isInProgressStatus, USER_ASSIGNEE } from "../../../core/task/vocabulary.ts";
import { sendCommand } from "../../api/send-command.ts";
import { openTaskPanel } from "../../navigation/task-route.ts";
import { showToast } from "../../ui/overlays/toast.tsx";

/** Triggers an immediate pulse of agent `name`, limited to `task` if given, and shows the outcome in a toast. */
export async function triggerPulse(name: string, task?: string): Promise<void> {
  const pulse = await sendCommand("heartbeat.pulse", { name, task });
  if (!pulse) return;
  const startedTaskId = pulse.task;
  showToast(
    `${name}: ${pulse.outcome}. ${pulse.reason}.`,
    startedTaskId ? { label: `Open ${startedTaskId}`, run: () => openTaskPanel(startedTaskId) } : undefined,
  );
}

/**
 * True if an agent is assigned and the unarchived task is in the backlog, or has a pending mention of that agent and is
 * not in progress.
 */
export function canPulseAssignee({ assignee, status, archived, mentions }: Card): boolean {
  const isMentioned = mentions.some(({ agent, state }) => agent === assignee && state === "pending");
  return (
    assignee !== null &&
    assignee !== USER_ASSIGNEE &&
    !archived &&
    (status === "backlog" || (isMentioned && !isInProgressStatus(status)))
  );
}

export async function pulseAssignee({ assignee, id }: Card): Promise<void> {
  if (assignee) await triggerPulse(assignee, id);
}
