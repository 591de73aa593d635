import type { ReactNode } from "react";
import { SegmentedControl } from "../../ui/controls/segmented-control.tsx";
import { Switch, TextField } from "../../ui/forms/field.tsx";
import { PropertyChips } from "../properties/property-layouts.tsx";
import { CadenceFields } from "../scheduling/cadence-fields.tsx";
import type { ComposerDraft } from "./composer-draft.ts";
import { resolveScheduleName } from "./operation-inputs.ts";

function ControlRow({ label, hint, children }: { label: string; hint: string; children: ReactNode }) {
  return (
    <div className="flex items-center justify-between gap-2">
      <div className="min-w-0">
        <p className="font-medium">{label}</p>
        <p className="text-faint text-xs">{hint}</p>
      </div>
      <div className="-mr-2.5 flex shrink-0 [&_input]:w-24 [&_input]:text-right">{children}</div>
    </div>
  );
}

function SwitchRow(props: { label: string; hint: string; isOn: boolean; onChange(isOn: boolean): void }) {
  return (
    <ControlRow {...props}>
      <Switch {...props} hideLabel />
    </ControlRow>
  );
}

export function BriefControls({ draft }: { draft: ComposerDraft }) {
  const { values, controls } = draft;
  return (
    <div className="grid grid-cols-1 gap-2.5">
      <SwitchRow
        label="Work to completion"
        hint={values.onePass ? "One pass" : "Checks itself against the criteria, and goes on"}
        isOn={!values.onePass}
        onChange={(isOn) => controls.onChange({ onePass: !isOn })}
      />
      <SwitchRow
        label="Plan review"
        hint="Nothing is built until you approve its plan"
        isOn={values.mode === "plan"}
        onChange={(isOn) => controls.onChange({ mode: isOn ? "plan" : "act" })}
      />
      <ControlRow label="Output review" hint="What closing it takes">
        <PropertyChips {...controls} names={["review"]} variant="ghost" />
      </ControlRow>
      <ControlRow label="Cost cap" hint="It stops there, and asks you">
        <PropertyChips {...controls} names={["maxCost"]} />
      </ControlRow>
    </div>
  );
}

export function SchedulingFields({ draft }: { draft: ComposerDraft }) {
  const { brief, setBrief } = draft;
  return (
    <div className="grid grid-cols-1 gap-2.5">
      <SegmentedControl
        label="Runs"
        options={{ once: "One-off", scheduled: "Scheduled" }}
        value={brief.isScheduled ? "scheduled" : "once"}
        onChange={(frequency) => setBrief({ isScheduled: frequency === "scheduled" })}
      />
      {brief.isScheduled && (
        <>
          <CadenceFields draft={brief.cadence} onChange={(cadence) => setBrief({ cadence })} />
          <TextField
            label="Schedule name"
            placeholder={resolveScheduleName(draft)}
            value={brief.scheduleName}
            onChange={(name) => setBrief({ scheduleName: name.replaceAll(" ", "-") })}
          />
        </>
      )}
    </div>
  );
}
