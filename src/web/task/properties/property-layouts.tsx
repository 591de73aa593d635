import type { ReactNode } from "react";
import { useSettings } from "../../api/queries.ts";
import { DependencyPicker } from "./dependency-picker.tsx";
import {
  KnowledgeSetPicker,
  ModelInput,
  RunToCompletionSwitch,
  WorkerLabelPicker,
} from "./execution-controls.tsx";
import type { PropertyControlProps, TaskProperties } from "./property-controls.tsx";
import * as control from "./property-controls.tsx";
import { AuditorPicker, CostCapInput, StartAfterPicker, TokenCapInput } from "./unattended-run-controls.tsx";

/** Excludes `team`, which is selected in `AgentPicker`. */
export type PropertyControlName = Exclude<keyof TaskProperties, "team">;

const PROPERTY_CONTROLS: Record<PropertyControlName, [string, (props: PropertyControlProps) => ReactNode]> = {
  project: ["Project", control.ProjectPicker],
  agent: ["Agent", control.AgentPicker],
  base: ["Base branch", control.BaseBranchPicker],
  newBranch: ["Branch", control.NewBranchSwitch],
  environment: ["Environment", control.EnvironmentPicker],
  labels: ["Labels", control.LabelPicker],
  priority: ["Priority", control.PriorityPicker],
  mode: ["Mode", control.ModePicker],
  permission: ["Permission", control.PermissionPicker],
  review: ["Review", control.ReviewPolicyPicker],
  due: ["Due date", control.DueDateInput],
  estimate: ["Estimate", control.EstimateInput],
  draft: ["Draft", control.DraftSwitch],
  needs: ["Needs", DependencyPicker],
  after: ["Start after", StartAfterPicker],
  auditor: ["Auditor", AuditorPicker],
  maxCost: ["Cost cap", CostCapInput],
  maxTokens: ["Token cap", TokenCapInput],
  onePass: ["Effort", RunToCompletionSwitch],
  model: ["Model", ModelInput],
  knowledge: ["Knowledge", KnowledgeSetPicker],
  requires: ["Worker", WorkerLabelPicker],
};

interface Props extends Omit<PropertyControlProps, "isDisabled"> {
  names: PropertyControlName[];
  readOnlyFields?: string[];
}

/** Renders the controls for the task properties in `names`, side by side. */
export function PropertyChips({ names, readOnlyFields, ...props }: Props) {
  return names.map((name) => {
    const Control = PROPERTY_CONTROLS[name][1];
    return <Control key={name} {...props} isDisabled={readOnlyFields?.includes(name)} />;
  });
}

/** Renders the controls for the task properties in `names` in a grid, each with its label. */
export function PropertyGrid({ names, ...props }: Props) {
  const hasWorkers = Boolean(useSettings()?.["workers.nats"]) || props.values.requires.length > 0;
  const visibleNames = names.filter((name) => name !== "requires" || hasWorkers);
  return (
    <div className="@container">
      <dl className="grid @min-[30rem]:grid-cols-2 grid-cols-1 gap-x-2 gap-y-1">
        {visibleNames.map((name) => (
          <div key={name} className="flex items-center">
            <dt className="w-21 shrink-0 text-faint text-xs">{PROPERTY_CONTROLS[name][0]}</dt>
            <dd className="flex min-w-0">
              <PropertyChips {...props} names={[name]} variant="ghost" />
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
