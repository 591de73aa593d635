import {
  Archive,
  CircleDot,
  Ellipsis,
  MessageSquare,
  Plus,
  Rocket,
  SquareTerminal,
  Users,
} from "lucide-react";
import { MenuTrigger } from "react-aria-components";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { MissionView } from "../../../../contract/views/missions.ts";
import { MISSION_STAGES } from "../../../../core/missions/stages.ts";
import type { LinkState } from "../../../../core/task/vocabulary.ts";
import { useSettings } from "../../../api/queries.ts";
import { sendCommand } from "../../../api/send-command.ts";
import { getMissionHref, type MissionTab } from "../../../navigation/mission-routes.ts";
import { openTaskPanel, useTaskHref } from "../../../navigation/task-route.ts";
import { MissionStatePill } from "../../../shared/missions/mission-indicators.tsx";
import { editTask } from "../../../task/actions/task-commands.ts";
import { TaskStateIcon } from "../../../task/indicators/task-indicators.tsx";
import { capitalizeText } from "../../../task/labels.ts";
import { DependencyPicker } from "../../../task/properties/dependency-picker.tsx";
import {
  AgentPicker,
  PermissionPicker,
  PriorityPicker,
  ProjectPicker,
  type TaskProperties,
} from "../../../task/properties/property-controls.tsx";
import { Badge, type Tone } from "../../../ui/badge.tsx";
import { Button, IconButton } from "../../../ui/controls/button.tsx";
import { Popover } from "../../../ui/controls/menu.tsx";
import { OptionalPicker, Picker, type PickerOption } from "../../../ui/controls/picker.tsx";
import { InlineInput } from "../../../ui/forms/field.tsx";
import { normalizeMissionName } from "../dialogs/creation-dialogs.tsx";
import {
  canAddOperations,
  dispatchMission,
  getMissionDestination,
  type MissionDestination,
  moveMission,
  openMissionDialog,
} from "../mission-commands.ts";
import { STAGE_ICON_STATES, STAGE_LABELS, useMissionNames } from "../mission-data.ts";
import { MissionMenu } from "../mission-menu.tsx";

const DESTINATION_OPTIONS: PickerOption<MissionDestination>[] = [
  ...MISSION_STAGES.map((value) => ({
    value,
    label: STAGE_LABELS[value],
    marker: <TaskStateIcon state={STAGE_ICON_STATES[value]} />,
  })),
  { value: "archive", label: "Archived", marker: <Archive className="text-faint" /> },
];

const MAX_FLEET_PRESET_COUNT = 32;

const LINK_TONES: Record<LinkState, Tone> = { satisfied: "good", blocking: "neutral", void: "bad" };

function MissionNameInput({ mission: { name }, tab }: { mission: MissionView; tab: MissionTab }) {
  async function renameMission(text: string) {
    const renamedMission = await sendCommand("mission.rename", {
      name,
      to: normalizeMissionName(text.trim()),
    });
    if (renamedMission) navigate(getMissionHref(renamedMission.name, tab), { replace: true });
    return renamedMission;
  }
  return (
    <InlineInput
      label="Mission name"
      spellCheck={false}
      saved={name}
      onSave={renameMission}
      className="field-sizing-content -ml-1.5 h-8 min-w-24 max-w-full rounded-md px-1.5 font-semibold text-lg tracking-tight hover:bg-wash"
    />
  );
}

function FleetSizePicker({ mission }: { mission: MissionView }) {
  const maxSize = Math.min(useSettings()?.["missions.maxWorkers"] ?? 0, MAX_FLEET_PRESET_COUNT);
  const sizes = new Set([...Array.from({ length: maxSize }, (_, index) => index + 1), mission.fleet ?? 1]);
  return (
    <OptionalPicker
      label="Fleet"
      icon={Users}
      emptyLabel="Auto fleet"
      options={[...sizes].map((size) => ({ value: String(size), label: `Fleet of ${size}` }))}
      value={mission.fleet === null ? null : String(mission.fleet)}
      onChange={(size) => editTask(mission, { fleet: size === null ? null : Number(size) })}
    />
  );
}

function DependencyChips({ links }: Pick<MissionView, "links">) {
  const getTaskHref = useTaskHref();
  const missions = useMissionNames();
  return links.map(({ id, title, state }) => {
    const name = missions?.find((mission) => mission.id === id)?.name;
    return (
      <Link
        key={id}
        href={name ? getMissionHref(name) : getTaskHref(id)}
        className="flex max-w-64 rounded-[5px]"
      >
        <Badge tone={LINK_TONES[state]} title={title ?? "Deleted"}>
          {name ?? id}: {capitalizeText(state)}
        </Badge>
      </Link>
    );
  });
}

export function MissionControlBar({ mission, tab }: { mission: MissionView; tab: MissionTab }) {
  const { id, name } = mission;
  const controlProps = {
    values: mission,
    onChange: (changes: Partial<TaskProperties>) => editTask(mission, changes),
  };
  return (
    <section aria-label="Mission controls" className="grid grid-cols-1 gap-2.5">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <MissionNameInput mission={mission} tab={tab} />
        <span className="text-faint">{id}</span>
        <MissionStatePill mission={mission} />
        <div className="ml-auto flex items-center gap-1.5">
          <IconButton
            icon={MessageSquare}
            label="Open its chat and changes"
            onPress={() => openTaskPanel(id)}
          />
          <MenuTrigger>
            <IconButton icon={Ellipsis} label="More actions" />
            <Popover placement="bottom end">
              <MissionMenu mission={mission} />
            </Popover>
          </MenuTrigger>
          {canAddOperations(mission) && (
            <>
              <Button icon={Plus} onPress={() => openMissionDialog({ dialog: "operation", name })}>
                New operation
              </Button>
              <Button
                icon={mission.hasFleet ? SquareTerminal : Rocket}
                variant={mission.hasFleet || mission.status === "review" ? "plain" : "primary"}
                onPress={() => dispatchMission(mission)}
              >
                {mission.hasFleet ? "Open fleet" : "Dispatch"}
              </Button>
            </>
          )}
        </div>
      </div>
      <div className="-m-1 flex @xl:flex-wrap items-center gap-1.5 overflow-x-auto p-1 @max-xl:*:shrink-0!">
        <Picker
          label="Status"
          icon={CircleDot}
          options={DESTINATION_OPTIONS}
          value={getMissionDestination(mission)}
          onChange={(to) => moveMission(mission, to)}
        />
        <PriorityPicker {...controlProps} />
        <ProjectPicker {...controlProps} isDisabled={mission.fixed.includes("project")} />
        <AgentPicker {...controlProps} isDisabled={mission.fixed.includes("agent")} />
        <PermissionPicker {...controlProps} />
        <FleetSizePicker mission={mission} />
        <DependencyPicker {...controlProps} placeholder="Needs" />
        <DependencyChips links={mission.links} />
      </div>
    </section>
  );
}
