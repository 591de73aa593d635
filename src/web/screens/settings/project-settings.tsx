import { Folder } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import type { OperationInput } from "../../../contract/index.ts";
import type { ProjectView } from "../../../contract/views/projects.ts";
import { useAgents, useApi, useEnvironments, useSettings, useUncachedApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { sendCommand } from "../../api/send-command.ts";
import { AddProjectForm } from "../../shared/add-project-form.tsx";
import { toAgentOptions } from "../../task/labels.ts";
import { OptionalPicker, toPickerOptions } from "../../ui/controls/picker.tsx";
import { AutosaveTextArea } from "../../ui/forms/autosave-text-area.tsx";
import { InlineInput } from "../../ui/forms/field.tsx";
import { DetailHeading } from "../../ui/layout/detail-heading.tsx";
import { PageSection, SettingRow } from "../../ui/layout/page-section.tsx";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { EditableList, SettingsLinkRow } from "./list-components.tsx";

const LIST_PATH = "/settings/projects";

function ProjectDetails({ project }: { project: ProjectView }) {
  const { name } = project;
  const editProject = (changes: Omit<OperationInput<"project.edit">, "name">) =>
    sendCommand("project.edit", { name, ...changes });
  const branchOptions = toPickerOptions(useUncachedApi("project.branches", { name }).data?.items ?? []);
  const agents = toAgentOptions(useAgents());
  const hasWorkers = Boolean(useSettings()?.["workers.nats"]);
  const environmentOptions = toPickerOptions(useEnvironments().map((environment) => environment.name));

  async function removeProject() {
    const confirmed = await requestConfirmation({
      title: `Remove ${name}?`,
      body: "Its folder is not touched.",
      confirmLabel: "Remove",
      danger: true,
    });
    if (confirmed && (await sendCommand("project.remove", { name }))) navigate(LIST_PATH);
  }

  return (
    <>
      <DetailHeading backHref={LIST_PATH} name={name} detail={project.file} onRemove={removeProject} />
      <PageSection title="Folder">
        <SettingRow label="Path" hint="Change it if the folder has moved.">
          <InlineInput
            label="Path"
            spellCheck={false}
            className="input w-80 font-mono text-xs"
            saved={project.path}
            onSave={(path) => editProject({ path })}
          />
        </SettingRow>
      </PageSection>
      <PageSection title="Defaults">
        <SettingRow label="Base branch" hint="What its tasks start from.">
          <OptionalPicker
            label="Base branch"
            emptyLabel="Automatic"
            options={branchOptions}
            value={project.base}
            onChange={(base) => editProject({ base })}
          />
        </SettingRow>
        <SettingRow label="Agent" hint="For its tasks that name none.">
          <OptionalPicker
            label="Agent"
            emptyLabel="Default agent"
            options={agents}
            value={project.agent}
            onChange={(agent) => editProject({ agent })}
          />
        </SettingRow>
        <SettingRow label="Environment" hint="For its tasks that name none.">
          <OptionalPicker
            label="Environment"
            emptyLabel="None"
            options={environmentOptions}
            value={project.environment}
            onChange={(environment) => editProject({ environment })}
          />
        </SettingRow>
        <div className="px-4 py-3">
          <AutosaveTextArea
            draftKey={`project ${name} context`}
            saved={project.context}
            onSave={(context) => editProject({ context })}
            label="Context"
            hint="Every agent that works on this project is told this."
          />
        </div>
      </PageSection>
      <PageSection title="Verification">
        <SettingRow label="Check" hint="A command that every task's work must pass.">
          <InlineInput
            label="Check"
            placeholder="npm test"
            spellCheck={false}
            className="input w-80 font-mono text-xs"
            saved={project.check ?? ""}
            onSave={(check) => editProject({ check: check.trim() || null })}
          />
        </SettingRow>
        <SettingRow label="Auditor" hint="A second, read-only agent that judges criteria with no check.">
          <OptionalPicker
            label="Auditor"
            emptyLabel="None"
            options={agents}
            value={project.auditor}
            onChange={(auditor) => editProject({ auditor })}
          />
        </SettingRow>
      </PageSection>
      <PageSection title="Preview">
        <SettingRow
          label="Dev command"
          hint="Serves a task's work on `$PORT`, so that you can try it in review."
        >
          <InlineInput
            label="Dev command"
            placeholder="npm run dev -- --port $PORT"
            spellCheck={false}
            className="input w-80 font-mono text-xs"
            saved={project.dev ?? ""}
            onSave={(dev) => editProject({ dev: dev.trim() || null })}
          />
        </SettingRow>
      </PageSection>
      {(hasWorkers || project.requires.length > 0) && (
        <PageSection title="Worker labels">
          <EditableList
            hint="Its tasks run only on a worker that has all of these."
            field={{ label: "New worker label", placeholder: "gpu" }}
            items={project.requires}
            onChange={(requires) => editProject({ requires })}
          />
        </PageSection>
      )}
      <PageSection title="Always allowed">
        <EditableList
          hint="Agents do these without asking. “Always allow” on a permission adds one. End a command with * to allow any arguments."
          field={{ label: "New rule", placeholder: "run: npm test" }}
          items={project.rules}
          onChange={(rules) => editProject({ rules })}
        />
      </PageSection>
      <PageSection title="Writable paths">
        <EditableList
          hint="Paths outside the worktree that a confined run may write. Sign-ins such as ~/.ssh and ~/.aws are hidden from it unless you list them."
          field={{ label: "New writable path", placeholder: "~/.cache/my-tool" }}
          items={project.writable}
          onChange={(writable) => editProject({ writable })}
        />
      </PageSection>
      <PageSection title="Inherited variables">
        <EditableList
          hint="A confined run inherits only the server’s locale, toolchain and proxy variables, and the names listed here. Use * as a wildcard."
          field={{ label: "New variable name", placeholder: "NPM_TOKEN" }}
          items={project.variables}
          onChange={(variables) => editProject({ variables })}
        />
      </PageSection>
    </>
  );
}

export function ProjectSettings({ name }: { name?: string }) {
  return (
    <QueryBoundary query={useApi("project.list", {})}>
      {({ items }) => {
        const project = items.find((item) => item.name === name);
        if (project) return <ProjectDetails key={name} project={project} />;
        return (
          <PageSection title="Projects">
            {items.map((item) => (
              <SettingsLinkRow
                key={item.name}
                href={`${LIST_PATH}/${item.name}`}
                icon={Folder}
                name={item.name}
                detail={item.path}
              />
            ))}
            <div className="grid grid-cols-1 gap-2 px-4 py-3">
              <p className="text-faint text-xs">
                A project is a git repository or a plain folder on this machine.
              </p>
              <AddProjectForm />
            </div>
          </PageSection>
        );
      }}
    </QueryBoundary>
  );
}
