import { Flag, Folder } from "lucide-react";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import type { ScheduleView } from "../../../contract/views/schedules.ts";
import { formatCriterion } from "../../../core/task/criteria.ts";
import { useApi, useProjects } from "../../api/queries.ts";
import { useCommandSender } from "../../api/send-command.ts";
import { CriteriaEditor } from "../../task/criteria/criteria-editor.tsx";
import { useDefaultProperties } from "../../task/properties/default-properties.ts";
import type { TaskProperties } from "../../task/properties/property-controls.tsx";
import { PropertyChips, PropertyGrid } from "../../task/properties/property-layouts.tsx";
import { type CadenceDraft, CadenceFields, toCadenceInput } from "../../task/scheduling/cadence-fields.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { OptionalPicker, Picker, toPickerOptions } from "../../ui/controls/picker.tsx";
import { SegmentedControl } from "../../ui/controls/segmented-control.tsx";
import { TextArea, TextField } from "../../ui/forms/field.tsx";
import { Dialog, DialogActions } from "../../ui/overlays/dialog.tsx";
import { Disclosure } from "../../ui/text/code-block.tsx";
import { ErrorMessage } from "../../ui/text/message-text.tsx";

export function ScheduleDialog({ schedule, onClose }: { schedule?: ScheduleView; onClose(): void }) {
  const [name, setName] = useState(schedule?.name ?? "");
  const [cadence, setCadence] = useState<CadenceDraft>({
    kind: schedule?.every ? "every" : "cron",
    cron: schedule?.cron ?? "0 2 * * *",
    every: schedule?.every ?? "1h",
    tz: schedule?.tz ?? null,
  });
  const [kind, setKind] = useState<"task" | "command" | "mission">(
    schedule?.mission ? "mission" : schedule?.run ? "command" : "task",
  );
  const [mission, setMission] = useState(schedule?.mission ?? null);
  const missions =
    useApi("mission.names", {}, kind === "mission").data?.items.filter(({ archived }) => !archived) ?? [];
  const [title, setTitle] = useState(schedule?.title ?? "");
  const [prompt, setPrompt] = useState(schedule?.prompt ?? "");
  const [command, setCommand] = useState(schedule?.run ?? "");
  const [criteria, setCriteria] = useState(schedule?.criteria ?? []);
  const [changedProperties, setChangedProperties] = useState<Partial<TaskProperties>>({});
  const { send, pending, error } = useCommandSender();
  const projectOptions = toPickerOptions(useProjects().map((project) => project.name));
  const explicitProperties = { ...schedule, ...changedProperties };
  const values = useDefaultProperties(explicitProperties);
  const controlProps = {
    values,
    onChange: (changes: Partial<TaskProperties>) =>
      setChangedProperties((current) => ({ ...current, ...changes })),
  };
  // A command does not require a project, so preserve an explicit null instead of applying the default.
  const commandProject = explicitProperties.project === null ? null : values.project;

  async function saveSchedule() {
    const actionFields = {
      task: {
        ...changedProperties,
        project: values.project,
        permission: values.permission,
        title: title.trim() || null,
        prompt,
        criteria: criteria.map(formatCriterion),
      },
      command: { run: command, project: commandProject, environment: values.environment },
      mission: { mission },
    }[kind];
    const input = { name: name.trim(), ...toCadenceInput(cadence), ...actionFields };
    const savedSchedule = await send(schedule ? "schedule.edit" : "schedule.add", input);
    if (!savedSchedule) return;
    onClose();
    if (!schedule) navigate(`/schedules/${savedSchedule.name}`);
  }

  return (
    <Dialog title={schedule ? `Edit ${schedule.name}` : "New schedule"} wide isForm onClose={onClose}>
      <div className="grid grid-cols-1 gap-4">
        {!schedule && (
          <TextField
            autoFocus
            label="Name"
            placeholder="nightly-tidy"
            value={name}
            onChange={(text) => setName(text.replaceAll(" ", "-"))}
          />
        )}
        <CadenceFields draft={cadence} onChange={setCadence} />
        <SegmentedControl
          label="Starts a"
          options={{ task: "Task", command: "Command", mission: "Mission" }}
          value={kind}
          onChange={(next) => setKind(next)}
        />
        {kind === "mission" && (
          <div className="-mt-2">
            <Picker
              label="Mission"
              icon={Flag}
              options={toPickerOptions(missions.map(({ name }) => name))}
              value={mission}
              onChange={setMission}
            />
          </div>
        )}
        {kind === "task" && (
          <div className="-mt-2 grid grid-cols-1 gap-2.5">
            <TextArea
              label="Brief"
              placeholder="What should be done each time?"
              value={prompt}
              onChange={setPrompt}
            />
            <TextField
              label="Task title"
              placeholder="The first line of the brief"
              value={title}
              onChange={setTitle}
            />
            <div className="flex flex-wrap gap-1.5">
              {" "}
              <PropertyChips {...controlProps} names={["project", "agent", "mode", "permission"]} />
            </div>
            <Disclosure summary="Criteria, caps and more" defaultOpen={criteria.length > 0}>
              <CriteriaEditor
                draftKey={`schedule ${schedule?.name}`}
                criteria={criteria}
                onSave={async (next) => {
                  setCriteria(next);
                  return true;
                }}
              />
              <PropertyGrid
                {...controlProps}
                names={[
                  "base",
                  "environment",
                  "labels",
                  "priority",
                  "review",
                  "auditor",
                  "maxCost",
                  "maxTokens",
                ]}
              />
            </Disclosure>
          </div>
        )}
        {kind === "command" && (
          <div className="-mt-2 grid grid-cols-1 gap-2.5">
            <TextArea
              mono
              label="Shell command"
              placeholder="git fetch --all"
              hint="Runs in a shell as you, in the folder below, with no agent and no sandbox."
              value={command}
              onChange={setCommand}
            />
            <div className="flex flex-wrap gap-1.5">
              <OptionalPicker
                label="Folder"
                emptyLabel="Your home folder"
                icon={Folder}
                options={projectOptions}
                value={commandProject}
                onChange={(project) => controlProps.onChange({ project, base: null })}
              />
              <PropertyChips {...controlProps} names={["environment"]} />
            </div>
          </div>
        )}
        <ErrorMessage text={error} />
      </div>
      <DialogActions onCancel={onClose}>
        <Button size="large" variant="primary" isPending={pending !== null} onPress={saveSchedule}>
          {schedule ? "Save" : "Create"}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
