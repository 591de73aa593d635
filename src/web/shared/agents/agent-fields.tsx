import type { OperationInput } from "../../../contract/index.ts";
import type { AgentView } from "../../../contract/views/agents.ts";
import { useAgents, useSettings } from "../../api/queries.ts";
import { PERMISSION_OPTIONS, toAgentOptions } from "../../task/labels.ts";
import {
  MultiPicker,
  OptionalPicker,
  Picker,
  type PickerOption,
  toPickerOptions,
} from "../../ui/controls/picker.tsx";
import { TextArea, TextField } from "../../ui/forms/field.tsx";
import { InlineField } from "../../ui/forms/inline-field.tsx";
import { AgentProfileFields, RestrictionsField } from "./profile-fields.tsx";

export type AgentSettingsChanges = Omit<OperationInput<"agent.setup">, "name">;
type Provider = NonNullable<AgentSettingsChanges["provider"]>;

const PROVIDER_OPTIONS: PickerOption<Provider>[] = [
  { value: "anthropic", label: "Anthropic" },
  { value: "openai", label: "OpenAI" },
  { value: "google", label: "Google" },
  {
    value: "compatible",
    label: "OpenAI-compatible",
    description: "Ollama, llama.cpp, OpenRouter and others",
  },
];

interface FieldsProps {
  values: AgentView & Pick<AgentSettingsChanges, "key">;
  onChange(changes: AgentSettingsChanges): void;
}

export function ProviderFields({ values, onChange }: FieldsProps) {
  return (
    <>
      <InlineField label="Provider">
        <Picker
          label="Provider"
          placeholder="Choose"
          options={PROVIDER_OPTIONS}
          value={values.provider as Provider | null}
          onChange={(provider) => onChange({ provider })}
        />
      </InlineField>
      <TextField
        mono
        label="URL"
        placeholder={values.provider === "compatible" ? "http://localhost:11434/v1" : "The provider's own"}
        value={values.url ?? ""}
        onChange={(url) => onChange({ url: url || null })}
      />
      <TextField
        mono
        type="password"
        label="API key"
        hint="Kept in your home and never shown again. A saved key stays until the provider or URL changes."
        value={values.key ?? ""}
        onChange={(key) => onChange({ key: key || undefined })}
      />
    </>
  );
}

/** Form fields for an agent's profile, access ceiling, restrictions, fallback, worker labels and instructions. */
export function AgentBehaviorFields({ values, onChange }: FieldsProps) {
  const fallbackOptions = toAgentOptions(useAgents().filter((agent) => agent.name !== values.name));
  const hasWorkers = Boolean(useSettings()?.["workers.nats"]);
  return (
    <div className="grid grid-cols-1 gap-3.5">
      <AgentProfileFields values={values} onChange={onChange} />
      <InlineField label="Ceiling" hint="The most that it may do alone.">
        <Picker
          label="Ceiling"
          options={PERMISSION_OPTIONS}
          value={values.access}
          onChange={(access) => onChange({ access })}
        />
      </InlineField>
      <RestrictionsField values={values} onChange={onChange} />
      <InlineField label="Fallback" hint="Takes over while this one is at a usage limit.">
        <OptionalPicker
          label="Fallback"
          emptyLabel="None"
          options={fallbackOptions}
          value={values.fallback}
          onChange={(fallback) => onChange({ fallback })}
        />
      </InlineField>
      {(hasWorkers || values.requires.length > 0) && (
        <InlineField label="Runs on workers with">
          <MultiPicker
            creatable
            label="Worker labels"
            placeholder="Any, or this machine"
            options={toPickerOptions(values.requires)}
            selected={values.requires}
            onChange={(requires) => onChange({ requires })}
          />
        </InlineField>
      )}
      <TextArea
        label="Standing instructions"
        value={values.instructions}
        onChange={(instructions) => onChange({ instructions })}
      />
    </div>
  );
}
