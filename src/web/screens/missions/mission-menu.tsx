import { Archive, FilePlus, Plus, Rocket, SignalHigh, Trash2 } from "lucide-react";
import { SubmenuTrigger } from "react-aria-components";
import type { MissionCard } from "../../../contract/views/missions.ts";
import { MISSION_STAGES } from "../../../core/missions/stages.ts";
import { sendCommand } from "../../api/send-command.ts";
import { TaskStateIcon } from "../../task/indicators/task-indicators.tsx";
import { PRIORITY_OPTIONS } from "../../task/labels.ts";
import { Menu, MenuItem, MenuSection, MenuSeparator, Submenu } from "../../ui/controls/menu.tsx";
import { OptionList } from "../../ui/controls/picker.tsx";
import {
  canAddOperations,
  deleteMission,
  dispatchMission,
  getMissionDestination,
  moveMission,
  openMissionDialog,
} from "./mission-commands.ts";
import { STAGE_ICON_STATES, STAGE_LABELS } from "./mission-data.ts";

/** Menu of all mission actions, shared by the card, the tree and the mission page. */
export function MissionMenu({ mission }: { mission: MissionCard }) {
  const { name } = mission;
  return (
    <Menu aria-label={`Actions for ${name}`} className="w-56" autoFocus="first">
      {canAddOperations(mission) && (
        <>
          <MenuItem
            label={mission.hasFleet ? "Open fleet" : "Dispatch"}
            icon={Rocket}
            onAction={() => dispatchMission(mission)}
          />
          <MenuItem
            label="New operation"
            icon={Plus}
            onAction={() => openMissionDialog({ dialog: "operation", name })}
          />
        </>
      )}
      <MenuItem
        label="New document"
        icon={FilePlus}
        onAction={() => openMissionDialog({ dialog: "document", name })}
      />
      <SubmenuTrigger>
        <MenuItem label="Priority" icon={SignalHigh} hint={mission.priority} />
        <Submenu>
          <OptionList
            label="Priority"
            options={PRIORITY_OPTIONS}
            selected={[mission.priority]}
            onChange={([priority]) => sendCommand("task.edit", { id: mission.id, priority })}
          />
        </Submenu>
      </SubmenuTrigger>
      <MenuSeparator />
      <MenuSection title="Move to">
        {MISSION_STAGES.filter((stage) => stage !== getMissionDestination(mission)).map((stage) => (
          <MenuItem
            key={stage}
            label={STAGE_LABELS[stage]}
            marker={<TaskStateIcon state={STAGE_ICON_STATES[stage]} />}
            onAction={() => moveMission(mission, stage)}
          />
        ))}
        {!mission.archived && mission.canRemove && (
          <MenuItem label="Archive" icon={Archive} onAction={() => moveMission(mission, "archive")} />
        )}
      </MenuSection>
      {mission.canRemove && (
        <>
          <MenuSeparator />
          <MenuItem label="Delete" icon={Trash2} danger onAction={() => deleteMission(mission)} />
        </>
      )}
    </Menu>
  );
}
