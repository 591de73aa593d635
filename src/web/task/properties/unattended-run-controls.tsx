/** Controls for a task that runs unattended: its start condition, its auditor and its cost and token caps. */
import { Milestone, ScanSearch } from "lucide-react";
import { useAgents, useProjects, useSettings } from "../../api/queries.ts";
import { formatCount } from "../../ui/badge.tsx";
import { OptionalPicker, Picker } from "../../ui/controls/picker.tsx";
import { InlineInput } from "../../ui/forms/field.tsx";
import { showErrorToast } from "../../ui/overlays/toast.tsx";
import { toAgentOptions } from "../labels.ts";
import { BORDERLESS_INPUT_CLASSES, type PropertyControlProps } from "./property-controls.tsx";

export function StartAfterPicker({ values, onChange, ...pickerProps }: PropertyControlProps) {
  return (
    <Picker
      {...pickerProps}
      label="Start after"
      icon={Milestone}
      options={[
        { value: "done", label: "Done", description: "Waits until you accept what it needs" },
        { value: "verified", label: "Verified", description: "Starts once that is verified and in Review" },
      ]}
      value={values.after}
      onChange={(after) => onChange({ after })}
    />
  );
}

export function AuditorPicker({ values, onChange, ...pickerProps }: PropertyControlProps) {
  const inherited = useProjects().find(({ name }) => name === values.project)?.auditor;
  return (
    <OptionalPicker
      {...pickerProps}
      label="Auditor"
      emptyLabel={inherited ? `Project's (${inherited})` : "None"}
      icon={ScanSearch}
      options={toAgentOptions(useAgents())}
      value={values.auditor}
      onChange={(auditor) => onChange({ auditor })}
    />
  );
}

const CAP_FIELDS = {
  maxCost: { label: "Cost cap", unit: "$", example: "2.50", setting: "budget.taskCost" },
  maxTokens: { label: "Token cap", unit: "", example: "500,000", setting: "budget.taskTokens" },
} as const;

function CapInput({
  name,
  values,
  onChange,
  isDisabled,
}: PropertyControlProps & { name: keyof typeof CAP_FIELDS }) {
  const { label, unit, example, setting } = CAP_FIELDS[name];
  const inherited = useSettings()?.[setting];
  const formatCap = (cap?: number | null) => (cap ? unit + formatCount(cap) : "");

  function saveCap(text: string) {
    if (!text.trim()) return onChange({ [name]: null });
    // Strip a comma only if it is a thousands separator, so that "2,50" is not parsed as 250.
    const cap = Number(text.replace(/\$|,(?=\d{3}\b)/g, ""));
    if (cap > 0 && Number.isFinite(cap)) return onChange({ [name]: cap });
    showErrorToast(`"${text}" is not a ${label.toLowerCase()}. Write a number such as ${example}.`);
    return null;
  }

  return (
    <InlineInput
      label={label}
      inputMode="decimal"
      placeholder={formatCap(inherited) || "None"}
      disabled={isDisabled}
      className={BORDERLESS_INPUT_CLASSES}
      saved={formatCap(values[name])}
      onSave={saveCap}
    />
  );
}

export const CostCapInput = (props: PropertyControlProps) => <CapInput name="maxCost" {...props} />;
export const TokenCapInput = (props: PropertyControlProps) => <CapInput name="maxTokens" {...props} />;
