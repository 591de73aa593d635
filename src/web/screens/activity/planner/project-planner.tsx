import { Folder, Play, Route } from "lucide-react";
import type { OperationInput } from "../../../../contract/index.ts";
import type { PlannerView } from "../../../../contract/views/planner.ts";
import {
  APPROVAL_MODE_LABELS,
  APPROVAL_MODES,
  type ApprovalMode,
  FOUNDER_MODE_WARNING,
  MAX_TASKS_PER_PLANNER_RUN,
  MIN_PLANNER_INTERVAL_MINUTES,
} from "../../../../core/task/planning.ts";
import { useAgents, useLiveApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { sendCommand } from "../../../api/send-command.ts";
import { useScopeFilterSetter, useScopeFilters } from "../../../navigation/scope-filters.ts";
import { toAgentOptions } from "../../../task/labels.ts";
import { Button } from "../../../ui/controls/button.tsx";
import { OptionalPicker, Picker, toPickerOptions } from "../../../ui/controls/picker.tsx";
import { AutosaveTextArea } from "../../../ui/forms/autosave-text-area.tsx";
import { Switch } from "../../../ui/forms/field.tsx";
import { NumberSettingRow } from "../../../ui/forms/number-setting-row.tsx";
import { EmptyState } from "../../../ui/layout/empty-state.tsx";
import { PageSection, SettingRow } from "../../../ui/layout/page-section.tsx";
import { requestConfirmation } from "../../../ui/overlays/confirmation-dialog.tsx";
import { formatTimestamp } from "../../../ui/text/time.tsx";
import { PlannerRunList } from "./planner-run-list.tsx";

const APPROVAL_HINTS: Record<ApprovalMode, string> = {
  manual: "It proposes, and you approve each step in the inbox.",
  safe: "It acts alone, and its work gets Balanced at most.",
  founder: "It acts alone, and its work gets up to its agent's ceiling.",
};

function formatScheduleHint({ next, skipped }: PlannerView): string {
  if (!next) return "It runs only when you ask.";
  return `Next at ${formatTimestamp(next)}.${skipped ? ` Left out at ${formatTimestamp(skipped.at)}: ${skipped.reason}` : ""}`;
}

function PlannerSettings({ planner }: { planner: PlannerView }) {
  const { project, approval, scheduled } = planner;
  const updatePlanner = (changes: Omit<OperationInput<"planner.set">, "project">) =>
    sendCommand("planner.set", { project, ...changes });
  async function changeApproval(next: ApprovalMode) {
    const confirmation = {
      title: "Give the planner Founder edge?",
      body: FOUNDER_MODE_WARNING,
      confirmLabel: "Go ahead",
      danger: true,
    };
    if (next !== "founder" || (await requestConfirmation(confirmation)))
      await updatePlanner({ approval: next });
  }
  return (
    <>
      <div className="px-4 py-3">
        <AutosaveTextArea
          label="Goals"
          placeholder="What this project should achieve next"
          hint={`It also reads the active missions, the directives and the board, and touches ${MAX_TASKS_PER_PLANNER_RUN} tasks a run at most.`}
          draftKey={`planner ${project}`}
          saved={planner.goals}
          onSave={(goals) => updatePlanner({ goals })}
        />
      </div>
      <SettingRow label="Approval" hint={APPROVAL_HINTS[approval]}>
        <Picker
          label="Approval"
          options={APPROVAL_MODES.map((value) => ({
            value,
            label: APPROVAL_MODE_LABELS[value],
            description: APPROVAL_HINTS[value],
          }))}
          value={approval}
          onChange={changeApproval}
        />
      </SettingRow>
      <SettingRow
        label="Auto-dispatch"
        hint={
          approval === "manual"
            ? "In Manual, nothing starts until you approve it."
            : "If off, what it makes stays in the backlog."
        }
      >
        <Switch
          hideLabel
          label="Auto-dispatch"
          isOn={planner.autoDispatch && approval !== "manual"}
          isDisabled={approval === "manual"}
          onChange={(autoDispatch) => updatePlanner({ autoDispatch })}
        />
      </SettingRow>
      <SettingRow
        label="Agent"
        hint={planner.agent ? undefined : "A Lead if there is one, or else the project's agent."}
      >
        <OptionalPicker
          label="Planner's agent"
          emptyLabel={planner.agent ? "Automatic" : `Automatic: ${planner.assignee ?? "none"}`}
          options={toAgentOptions(useAgents())}
          value={planner.agent}
          onChange={(agent) => updatePlanner({ agent })}
        />
      </SettingRow>
      <SettingRow label="Scheduled runs" hint={formatScheduleHint(planner)}>
        <Switch
          hideLabel
          label="Scheduled runs"
          isOn={scheduled}
          onChange={(isOn) => updatePlanner({ scheduled: isOn })}
        />
      </SettingRow>
      {scheduled && (
        <NumberSettingRow
          label="Interval"
          hint={`Minutes, ${MIN_PLANNER_INTERVAL_MINUTES} at least. A run with nothing new to read is left out.`}
          value={planner.interval}
          onSave={(interval) => updatePlanner({ interval })}
        />
      )}
    </>
  );
}

export function ProjectPlanner() {
  const selectedProject = useScopeFilters().project;
  const changeScope = useScopeFilterSetter();
  return (
    <QueryBoundary query={useLiveApi("planner.list", {})}>
      {({ items }) => {
        const planner = items.find(({ project }) => project === selectedProject) ?? items[0];
        if (!planner)
          return (
            <EmptyState
              icon={Route}
              title="No project to plan"
              text="Each project has a planner. Add a project in Settings first."
            />
          );
        const { project, running } = planner;
        const actions = (
          <div className="flex min-w-0 gap-1.5">
            <Picker
              label="Planner's project"
              icon={Folder}
              options={toPickerOptions(items.map((item) => item.project))}
              value={project}
              onChange={(name) => changeScope("project", name)}
            />
            <Button
              icon={Play}
              variant="primary"
              isPending={running !== null}
              onPress={() => sendCommand("planner.run", { project })}
            >
              {running ? "Planning" : "Run now"}
            </Button>
          </div>
        );
        return (
          <div key={project} className="grid grid-cols-1 gap-5">
            <PageSection title="Planner" action={actions}>
              <PlannerSettings planner={planner} />
            </PageSection>
            <PlannerRunList project={project} />
          </div>
        );
      }}
    </QueryBoundary>
  );
}
