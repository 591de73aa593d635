/**
 * Controls for how a task is executed: one pass or to completion, the model, the knowledge set and the required worker
 * labels.
 */

import { BookOpen, Server } from "lucide-react";
import { useAgents, useApi } from "../../api/queries.ts";
import { MultiPicker, OptionalPicker, toPickerOptions } from "../../ui/controls/picker.tsx";
import { InlineInput, Switch } from "../../ui/forms/field.tsx";
import {
  BORDERLESS_INPUT_CLASSES,
  type PropertyControlProps,
  useDefaultAgent,
} from "./property-controls.tsx";

export function RunToCompletionSwitch({ values, onChange, isDisabled }: PropertyControlProps) {
  return (
    <Switch
      label="To completion"
      isOn={!values.onePass}
      isDisabled={isDisabled}
      onChange={(isOn) => onChange({ onePass: !isOn })}
    />
  );
}

export function ModelInput({ values, onChange, isDisabled }: PropertyControlProps) {
  const fallback = useDefaultAgent(values.project);
  const agent = useAgents().find(({ name }) => name === values.agent) ?? fallback;
  return (
    <InlineInput
      label="Model"
      placeholder={agent?.model ?? "The agent's own"}
      spellCheck={false}
      disabled={isDisabled}
      className={BORDERLESS_INPUT_CLASSES}
      saved={values.model ?? ""}
      onSave={(model) => onChange({ model: model.trim() || null })}
    />
  );
}

export function KnowledgeSetPicker({ values, onChange, ...pickerProps }: PropertyControlProps) {
  const sets = useApi("knowledge.list", {}).data?.items ?? [];
  return (
    <OptionalPicker
      {...pickerProps}
      label="Knowledge"
      emptyLabel="None"
      icon={BookOpen}
      options={toPickerOptions(sets.map(({ name }) => name))}
      value={values.knowledge}
      onChange={(knowledge) => onChange({ knowledge })}
    />
  );
}

export function WorkerLabelPicker({ values, onChange, ...pickerProps }: PropertyControlProps) {
  const existingLabels = useApi("worker.list", {}).data?.items.flatMap(({ labels }) => labels) ?? [];
  return (
    <MultiPicker
      {...pickerProps}
      creatable
      label="Worker labels"
      placeholder="Any machine"
      icon={Server}
      options={toPickerOptions([...new Set([...existingLabels, ...values.requires])])}
      selected={values.requires}
      onChange={(requires) => onChange({ requires })}
    />
  );
}
