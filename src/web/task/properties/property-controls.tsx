/** Form controls for the properties of a task. */
import {
  Bot,
  Boxes,
  ClipboardCheck,
  Folder,
  GitBranch,
  ListChecks,
  Shield,
  ShieldOff,
  SignalHigh,
  Tag,
  Users,
  Zap,
} from "lucide-react";
import type { TaskFields } from "../../../core/task/task-fields.ts";
import { isMorePermissive, TASK_LIMITS, USER_ASSIGNEE } from "../../../core/task/vocabulary.ts";
import { useAgents, useApi, useEnvironments, useProjects, useUncachedApi } from "../../api/queries.ts";
import { MultiPicker, OptionalPicker, Picker, toPickerOptions } from "../../ui/controls/picker.tsx";
import { InlineInput, Switch } from "../../ui/forms/field.tsx";
import { showErrorToast } from "../../ui/overlays/toast.tsx";
import { confirmFullAccess } from "../actions/task-commands.ts";
import {
  capitalizeText,
  formatAgentLabel,
  PERMISSION_OPTIONS,
  PRIORITY_OPTIONS,
  toAgentOptions,
} from "../labels.ts";

/** The task fields that have a form control. */
export type TaskProperties = Pick<
  TaskFields,
  | "project"
  | "agent"
  | "base"
  | "newBranch"
  | "environment"
  | "labels"
  | "priority"
  | "mode"
  | "permission"
  | "review"
  | "due"
  | "estimate"
  | "draft"
  | "needs"
  | "after"
  | "auditor"
  | "maxCost"
  | "maxTokens"
  | "onePass"
  | "model"
  | "team"
  | "knowledge"
  | "requires"
>;

export interface PropertyControlProps {
  /** Current property values. `id` is set if the task already exists. */
  values: TaskProperties & { id?: string };
  isDisabled?: boolean;
  variant?: "ghost";
  /** Resolves to null if `changes` were rejected. */
  onChange(changes: Partial<TaskProperties>): unknown;
}

export function ProjectPicker({ values, onChange, ...pickerProps }: PropertyControlProps) {
  const options = toPickerOptions(useProjects().map((project) => project.name));
  return (
    <Picker
      {...pickerProps}
      label="Project"
      placeholder="Choose a project"
      icon={Folder}
      options={options}
      value={values.project}
      onChange={(project) => onChange({ project, base: null })}
    />
  );
}

/** Returns the agent for a task in `project` that specifies no agent. */
export function useDefaultAgent(project: string | null) {
  const projectAgentName = useProjects().find(({ name }) => name === project)?.agent;
  return useAgents().find(({ name, isDefault }) =>
    projectAgentName ? name === projectAgentName : isDefault,
  );
}

/** Distinguishes team options from agent options; an agent name cannot contain a colon. */
const TEAM_PREFIX = "team:";

export function AgentPicker({ values, onChange, ...pickerProps }: PropertyControlProps) {
  const teams = useApi("team.list", {}).data?.items ?? [];
  const options = [
    ...toAgentOptions(useAgents()),
    ...teams.map(({ name }) => ({ value: TEAM_PREFIX + name, label: name, hint: "Team" })),
    { value: USER_ASSIGNEE, label: "Me", hint: "No agent" },
  ];
  const fallback = useDefaultAgent(values.project);
  return (
    <OptionalPicker
      {...pickerProps}
      label="Agent"
      emptyLabel={fallback ? `${formatAgentLabel(fallback)} (default)` : "Default agent"}
      icon={values.team ? Users : Bot}
      options={options}
      value={values.team ? TEAM_PREFIX + values.team : values.agent}
      onChange={(selectedValue) =>
        onChange(
          selectedValue?.startsWith(TEAM_PREFIX)
            ? { team: selectedValue.slice(TEAM_PREFIX.length), agent: null }
            : { agent: selectedValue, team: null },
        )
      }
    />
  );
}

export function BaseBranchPicker({ values, onChange, ...pickerProps }: PropertyControlProps) {
  const { data } = useUncachedApi(
    "project.branches",
    { name: values.project ?? "" },
    values.project !== null,
  );
  const options = (data?.items ?? []).map((value) => ({
    value,
    label: value,
    hint: value === data?.checkedOut ? "Your checkout" : undefined,
  }));
  return (
    <Picker
      {...pickerProps}
      label="Base branch"
      icon={GitBranch}
      options={options}
      value={values.base ?? data?.base ?? null}
      onChange={(base) => onChange({ base })}
    />
  );
}

export function NewBranchSwitch({ values, onChange, isDisabled }: PropertyControlProps) {
  return (
    <Switch
      label="New branch"
      isOn={values.newBranch}
      isDisabled={isDisabled}
      onChange={(newBranch) => onChange({ newBranch })}
    />
  );
}

export function DraftSwitch({ values, onChange, isDisabled }: PropertyControlProps) {
  return (
    <Switch
      label="No auto-start"
      isOn={values.draft}
      isDisabled={isDisabled}
      onChange={(draft) => onChange({ draft })}
    />
  );
}

export function EnvironmentPicker({ values, onChange, ...pickerProps }: PropertyControlProps) {
  return (
    <OptionalPicker
      {...pickerProps}
      label="Environment"
      emptyLabel="Default"
      icon={Boxes}
      options={toPickerOptions(useEnvironments().map((environment) => environment.name))}
      value={values.environment}
      onChange={(environment) => onChange({ environment })}
    />
  );
}

export function LabelPicker({ values, onChange, ...pickerProps }: PropertyControlProps) {
  const existingLabels = useUncachedApi("board.facets", {}).data?.labels.map((label) => label.value) ?? [];
  return (
    <MultiPicker
      {...pickerProps}
      creatable
      label="Labels"
      placeholder="Add labels"
      icon={Tag}
      options={toPickerOptions([...new Set([...existingLabels, ...values.labels])])}
      selected={values.labels}
      onChange={(labels) =>
        labels.length > TASK_LIMITS.labels
          ? showErrorToast(`A task takes ${TASK_LIMITS.labels} labels at most.`)
          : onChange({ labels })
      }
    />
  );
}

export function PriorityPicker({ values, onChange, ...pickerProps }: PropertyControlProps) {
  return (
    <Picker
      {...pickerProps}
      label="Priority"
      icon={SignalHigh}
      options={PRIORITY_OPTIONS}
      value={values.priority}
      onChange={(priority) => onChange({ priority })}
    />
  );
}

export function ModePicker({ values, onChange, ...pickerProps }: PropertyControlProps) {
  return (
    <Picker
      {...pickerProps}
      label="Mode"
      icon={values.mode === "plan" ? ListChecks : Zap}
      options={[
        { value: "act", label: "Act", description: "Gets to work at once" },
        { value: "plan", label: "Plan", description: "Changes nothing until you approve its plan" },
      ]}
      value={values.mode}
      onChange={(mode) => onChange({ mode })}
    />
  );
}

export function PermissionPicker({ values, onChange, ...pickerProps }: PropertyControlProps) {
  const fallback = useDefaultAgent(values.project)?.name;
  const maxPermission =
    useAgents().find((agent) => agent.name === (values.agent ?? fallback))?.access ?? "full";
  const options = PERMISSION_OPTIONS.map((option) =>
    isMorePermissive(option.value, maxPermission)
      ? {
          ...option,
          label: `${option.label} (capped)`,
          description: `This agent's ceiling is ${capitalizeText(maxPermission)}`,
        }
      : option,
  );
  return (
    <Picker
      {...pickerProps}
      label="Permission"
      icon={values.permission === "full" ? ShieldOff : Shield}
      options={options}
      value={values.permission}
      onChange={async (permission) => {
        if (permission !== "full" || (await confirmFullAccess())) onChange({ permission });
      }}
    />
  );
}

export function ReviewPolicyPicker({ values, onChange, ...pickerProps }: PropertyControlProps) {
  return (
    <Picker
      {...pickerProps}
      label="Review"
      icon={ClipboardCheck}
      options={[
        { value: "accept", label: "Accept", description: "One click closes it" },
        { value: "score", label: "Score", description: "Closing takes at least one score" },
        { value: "none", label: "None", description: "Closes by itself once its checks pass" },
      ]}
      value={values.review}
      onChange={(review) => onChange({ review })}
    />
  );
}

export const BORDERLESS_INPUT_CLASSES =
  "h-7 w-36 max-w-full rounded-md px-2.5 hover:bg-wash disabled:opacity-50";

export function DueDateInput({ values, onChange, isDisabled }: PropertyControlProps) {
  return (
    <InlineInput
      type="date"
      label="Due date"
      max="9999-12-31"
      disabled={isDisabled}
      className={BORDERLESS_INPUT_CLASSES}
      saved={values.due ?? ""}
      onSave={(due) => onChange({ due: due || null })}
    />
  );
}

export function EstimateInput({ values, onChange, isDisabled }: PropertyControlProps) {
  return (
    <InlineInput
      label="Estimate"
      placeholder="30m, 2h or 1d"
      disabled={isDisabled}
      className={BORDERLESS_INPUT_CLASSES}
      saved={values.estimate ?? ""}
      onSave={(estimate) => onChange({ estimate: estimate.trim() || null })}
    />
  );
}
