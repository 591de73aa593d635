import { FULL_ACCESS_WARNING } from "../../../contract/warnings.ts";
import type { PermissionLevel } from "../../../core/task/vocabulary.ts";
import { useProjects } from "../../api/queries.ts";
import { PERMISSION_OPTIONS } from "../../task/labels.ts";
import { OptionalPicker, Picker, toPickerOptions } from "../../ui/controls/picker.tsx";
import { InlineField } from "../../ui/forms/inline-field.tsx";

/** The project and the permission with which an agent's task runs. */
export interface AgentTaskContext {
  project?: string;
  permission: PermissionLevel;
}

export function TaskContextFields({
  taskContext,
  onChange,
}: {
  taskContext: AgentTaskContext;
  onChange(taskContext: AgentTaskContext): void;
}) {
  return (
    <>
      <InlineField label="Project">
        <OptionalPicker
          label="Project"
          emptyLabel="The default"
          options={toPickerOptions(useProjects().map(({ name }) => name))}
          value={taskContext.project ?? null}
          onChange={(project) => onChange({ ...taskContext, project: project ?? undefined })}
        />
      </InlineField>
      <InlineField label="Permission">
        <Picker
          label="Permission"
          options={PERMISSION_OPTIONS}
          value={taskContext.permission}
          onChange={(permission) => onChange({ ...taskContext, permission })}
        />
      </InlineField>
      {taskContext.permission === "full" && (
        <p role="alert" className="text-soft text-xs">
          {FULL_ACCESS_WARNING}
        </p>
      )}
    </>
  );
}
