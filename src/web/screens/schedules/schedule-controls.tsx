import { Play } from "lucide-react";
import { useState } from "react";
import type { ScheduleView } from "../../../contract/views/schedules.ts";
import { sendCommand } from "../../api/send-command.ts";
import { openTaskPanel } from "../../navigation/task-route.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Switch } from "../../ui/forms/field.tsx";
import { showToast } from "../../ui/overlays/toast.tsx";

export function RunScheduleButton({ schedule: { name } }: { schedule: ScheduleView }) {
  const [isFiring, setFiring] = useState(false);
  async function runSchedule() {
    setFiring(true);
    const result = await sendCommand("schedule.run", { name });
    setFiring(false);
    const task = result?.last?.task;
    if (task) showToast(`${name} started ${task}.`, { label: "Open", run: () => openTaskPanel(task) });
    else if (result) showToast(`Started the command of ${name}.`);
  }
  return (
    <Button icon={Play} isPending={isFiring} onClick={(event) => event.detail > 1 || runSchedule()}>
      Run now
    </Button>
  );
}

export function ScheduleEnabledSwitch({ schedule: { name, enabled } }: { schedule: ScheduleView }) {
  return (
    <Switch
      hideLabel
      label={`Enable ${name}`}
      isOn={enabled}
      onChange={(isOn) => sendCommand(isOn ? "schedule.enable" : "schedule.disable", { name })}
    />
  );
}
