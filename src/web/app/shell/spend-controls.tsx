import { Pause, Play } from "lucide-react";
import type { Spend } from "../../../contract/views/admission.ts";
import type { ServerStatus } from "../../../contract/views/server.ts";
import { describeSpend } from "../../../core/history/describe-event.ts";
import { sendCommand } from "../../api/send-command.ts";
import { setActiveOverlay } from "../../navigation/overlay-store.ts";
import { formatShortUsage } from "../../task/labels.ts";
import { Button } from "../../ui/controls/button.tsx";

export function SpendButton({ today }: { today: Spend }) {
  const hasNoSpend = today.cost === null && today.tokens === 0;
  const shortUsage = hasNoSpend ? "No spend" : formatShortUsage(today);
  return (
    <Button
      variant="ghost"
      size="small"
      aria-label={`Spent today: ${describeSpend(today)} (${shortUsage} today)`}
      className="font-normal tabular-nums"
      onPress={() => setActiveOverlay("spend")}
    >
      <span title={describeSpend(today)}>
        {shortUsage}
        <span className="max-sm:hidden"> today</span>
      </span>
    </Button>
  );
}

/** Returns the "Resume all" command if work is paused, otherwise the "Pause all" command. */
export function getPauseToggleCommand(status: ServerStatus | undefined) {
  return status?.hold?.kind === "paused"
    ? { label: "Resume all", icon: Play, run: () => sendCommand("resume", {}) }
    : { label: "Pause all", icon: Pause, run: () => sendCommand("pause", {}) };
}

export function PauseToggleButton({ status }: { status: ServerStatus }) {
  const { label, icon, run } = getPauseToggleCommand(status);
  return (
    // Ignore the second click of a double click, which would undo the first.
    <Button size="small" icon={icon} aria-label={label} onClick={(event) => event.detail > 1 || run()}>
      <span className="max-lg:hidden">{label}</span>
    </Button>
  );
}
