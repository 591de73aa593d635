import type { AgentProfile } from "../../../contract/views/agents.ts";
import { AGENT_COLOURS, AGENT_ICONS, RESTRICTION_LABELS } from "../../../core/agents/agent-profile.ts";
import { capitalizeText } from "../../task/labels.ts";
import { MultiPicker, Picker } from "../../ui/controls/picker.tsx";
import { SegmentedControl } from "../../ui/controls/segmented-control.tsx";
import { TextField } from "../../ui/forms/field.tsx";
import { InlineField } from "../../ui/forms/inline-field.tsx";
import { AgentAvatar } from "./agent-avatar.tsx";

type Profile = Pick<AgentProfile, "purpose" | "icon" | "colour" | "seniority" | "restrictions">;

interface Props {
  values: Profile;
  onChange(changes: Partial<Profile>): void;
}

export function formatRestriction(restriction: string): string {
  return (RESTRICTION_LABELS as Record<string, string>)[restriction] ?? restriction.replace("tool:", "use ");
}

export function AgentProfileFields({ values: { purpose, icon, colour, seniority }, onChange }: Props) {
  return (
    <>
      <TextField
        label="Purpose"
        maxLength={200}
        placeholder="What it is for, in one line"
        value={purpose ?? ""}
        onChange={(text) => onChange({ purpose: text || null })}
      />
      <div className="flex items-center gap-2">
        <span className="flex-1 font-medium">Look</span>
        <AgentAvatar icon={icon} colour={colour} className="size-7" />
        <Picker
          label="Icon"
          options={AGENT_ICONS.map((value) => ({
            value,
            label: capitalizeText(value),
            marker: <AgentAvatar icon={value} colour={colour} className="size-5" />,
          }))}
          value={icon}
          onChange={(selected) => onChange({ icon: selected })}
        />
        <Picker
          label="Colour"
          options={AGENT_COLOURS.map((value) => ({
            value,
            label: capitalizeText(value),
            marker: <AgentAvatar icon={icon} colour={value} className="size-5" />,
          }))}
          value={colour}
          onChange={(selected) => onChange({ colour: selected })}
        />
      </div>
      <div>
        <SegmentedControl
          label="Seniority"
          options={{ intern: "Intern", specialist: "Specialist", lead: "Lead" }}
          value={seniority}
          onChange={(selected) => onChange({ seniority: selected })}
        />
        <p className="mt-1 text-faint text-xs">
          A lead checks in more often and hands out work. It is no permission.
        </p>
      </div>
    </>
  );
}

export function RestrictionsField({ values: { restrictions }, onChange }: Props) {
  const restrictionNames = [...new Set([...Object.keys(RESTRICTION_LABELS), ...restrictions])];
  return (
    <InlineField
      label="May never"
      hint="At any permission, nor may work that it hands on. Type a tool's name to add it."
    >
      <MultiPicker
        creatable
        label="May never"
        placeholder="No restrictions"
        options={restrictionNames.map((value) => ({
          value,
          label: capitalizeText(formatRestriction(value)),
        }))}
        selected={restrictions}
        onChange={(selectedValues) =>
          onChange({
            restrictions: selectedValues.map((value) =>
              restrictionNames.includes(value) || value.startsWith("tool:") ? value : `tool:${value}`,
            ),
          })
        }
      />
    </InlineField>
  );
}
