import type { SettingKey, Settings } from "../../../core/settings/settings.ts";
import { useAgents, useApi, useProjects, useStatus } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { sendCommand } from "../../api/send-command.ts";
import { setAutoStart } from "../../task/actions/auto-start.ts";
import { PERMISSION_OPTIONS, toAgentOptions } from "../../task/labels.ts";
import { OptionalPicker, Picker, toPickerOptions } from "../../ui/controls/picker.tsx";
import { InlineInput, Switch } from "../../ui/forms/field.tsx";
import { PageSection, SettingRow } from "../../ui/layout/page-section.tsx";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { THEME_OPTIONS, useTheme } from "../../ui/theme.ts";
import { ADVANCED_SETTING_GROUPS, GENERAL_SETTING_GROUPS, type SettingDescriptor } from "./setting-groups.ts";

async function saveSetting(key: SettingKey, value: string | boolean | null) {
  if (key === "autoStart.enabled") return setAutoStart(value === true);
  if (key === "sandbox.enabled" && !value) {
    const body = "New runs will be able to read and write whatever you can.";
    if (
      !(await requestConfirmation({
        title: "Turn off the sandbox?",
        body,
        confirmLabel: "Turn off",
        danger: true,
      }))
    )
      return;
  }
  return sendCommand("config.set", { key, value });
}

function SettingControl({ name, label, settings }: { name: SettingKey; label: string; settings: Settings }) {
  const projectOptions = toPickerOptions(useProjects().map((project) => project.name));
  const agents = toAgentOptions(useAgents());
  const onChange = (next: string | boolean | null) => saveSetting(name, next);
  if (name === "defaults.project" || name === "defaults.agent") {
    return (
      <OptionalPicker
        label={label}
        emptyLabel="Automatic"
        options={name === "defaults.agent" ? agents : projectOptions}
        value={settings[name]}
        onChange={onChange}
      />
    );
  }
  if (name === "defaults.permission") {
    const options = PERMISSION_OPTIONS.filter(({ value }) => value !== "full");
    return <Picker label={label} options={options} value={settings[name]} onChange={onChange} />;
  }
  const value = settings[name];
  if (typeof value === "boolean") return <Switch hideLabel label={label} isOn={value} onChange={onChange} />;
  const inputProps =
    typeof value === "number"
      ? ({ inputMode: "numeric", className: "input w-20 text-right tabular-nums" } as const)
      : { placeholder: "Automatic", className: "input w-44" };
  return <InlineInput {...inputProps} label={label} saved={String(value ?? "")} onSave={onChange} />;
}

function SettingGroups({ groups }: { groups: Record<string, SettingDescriptor[]> }) {
  return (
    <QueryBoundary query={useApi("config.show", {})}>
      {(settings) =>
        Object.entries(groups).map(([title, entries]) => (
          <PageSection key={title} title={title}>
            {entries.map(([name, label, hint]) => (
              <SettingRow key={name} label={label} hint={hint}>
                <SettingControl name={name} label={label} settings={settings} />
              </SettingRow>
            ))}
          </PageSection>
        ))
      }
    </QueryBoundary>
  );
}

export function AdvancedSettings() {
  return <SettingGroups groups={ADVANCED_SETTING_GROUPS} />;
}

export function GeneralSettings() {
  const { theme } = useTheme();
  const status = useStatus();
  return (
    <>
      <PageSection title="Appearance">
        <SettingRow label="Theme" hint="For this browser.">
          <Picker
            label="Theme"
            options={THEME_OPTIONS.map(({ value, label }) => ({ value, label }))}
            value={theme}
            onChange={(next) => useTheme.setState({ theme: next })}
          />
        </SettingRow>
      </PageSection>
      <SettingGroups groups={GENERAL_SETTING_GROUPS} />
      {status && (
        <p className="wrap-anywhere text-faint text-xs">
          Mission Control {status.version} · Home: <code>{status.home}</code>
        </p>
      )}
    </>
  );
}
