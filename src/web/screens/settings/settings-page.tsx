import { PageLayout } from "../../shared/page-layout.tsx";
import { Tabs } from "../../ui/layout/tabs.tsx";
import { BudgetSettings } from "./budget-settings.tsx";
import { GitHubSettings } from "./connections/github-settings.tsx";
import { NotificationSettings } from "./connections/notification-settings.tsx";
import { PhoneSettings } from "./connections/phone-settings.tsx";
import { SlackSettings } from "./connections/slack-settings.tsx";
import { EnvironmentSettings } from "./environment-settings.tsx";
import { AdvancedSettings, GeneralSettings } from "./general-settings.tsx";
import { ProjectSettings } from "./project-settings.tsx";
import { ImportExportSettings } from "./transfer/import-export-settings.tsx";
import { TokenSettings } from "./transfer/token-settings.tsx";

function ConnectionSettings() {
  return (
    <>
      <GitHubSettings />
      <SlackSettings />
    </>
  );
}

const SETTINGS_TABS = [
  { id: "general", label: "General", View: GeneralSettings },
  { id: "budgets", label: "Budgets", View: BudgetSettings },
  { id: "projects", label: "Projects", View: ProjectSettings },
  { id: "environments", label: "Environments", View: EnvironmentSettings },
  { id: "notifications", label: "Notifications", View: NotificationSettings },
  { id: "connections", label: "Connections", View: ConnectionSettings },
  { id: "phone", label: "Phone", View: PhoneSettings },
  { id: "tokens", label: "MCP and tokens", View: TokenSettings },
  { id: "import", label: "Import and export", View: ImportExportSettings },
  { id: "advanced", label: "Advanced", View: AdvancedSettings },
] as const;

export function SettingsPage({ tab, name }: { tab?: string; name?: string }) {
  const currentTab = SETTINGS_TABS.find(({ id }) => id === tab) ?? SETTINGS_TABS[0];
  return (
    <PageLayout
      title="Settings"
      text="Changes are saved as you make them, to files in your home that you can also edit."
    >
      {/* On wide screens, the tabs are a vertical list in the left margin. */}
      <div className="relative grid grid-cols-1 gap-6">
        <Tabs
          label="Settings"
          className="flex-wrap max-xl:-mt-2 max-xl:border-b max-xl:pb-2 xl:absolute xl:-left-48 xl:w-40 xl:flex-col"
          tabs={SETTINGS_TABS.map(({ id, label }) => ({
            label,
            href: `/settings/${id}`,
            isCurrent: id === currentTab.id,
          }))}
        />
        <currentTab.View name={name} />
      </div>
    </PageLayout>
  );
}
