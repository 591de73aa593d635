import { Boxes } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import type { OperationInput } from "../../../contract/index.ts";
import type { EnvironmentView } from "../../../contract/views/projects.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { useApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { sendCommand } from "../../api/send-command.ts";
import { AutosaveTextArea } from "../../ui/forms/autosave-text-area.tsx";
import { InlineInput } from "../../ui/forms/field.tsx";
import { DetailHeading } from "../../ui/layout/detail-heading.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { AddItemForm, EditableList, RemovableItem, SettingsLinkRow } from "./list-components.tsx";

const LIST_PATH = "/settings/environments";

function EnvironmentDetails({ environment }: { environment: EnvironmentView }) {
  const { name } = environment;
  const updateEnvironment = (changes: Omit<OperationInput<"environment.set">, "name">) =>
    sendCommand("environment.set", { name, ...changes });

  async function removeEnvironment() {
    const confirmed = await requestConfirmation({
      title: `Remove ${name}?`,
      body: "Its secrets go with it.",
      confirmLabel: "Remove",
      danger: true,
    });
    if (confirmed && (await sendCommand("environment.remove", { name }))) navigate(LIST_PATH);
  }

  async function removeSecret(secret: string) {
    const confirmation = {
      title: `Remove ${secret}?`,
      body: "Its value cannot be brought back.",
      confirmLabel: "Remove",
      danger: true,
    };
    if (await requestConfirmation(confirmation)) await updateEnvironment({ secrets: { [secret]: null } });
  }

  return (
    <>
      <DetailHeading
        backHref={LIST_PATH}
        name={name}
        detail={environment.file}
        onRemove={removeEnvironment}
      />
      <PageSection title="Variables">
        {Object.entries(environment.variables).map(([variable, value]) => (
          <RemovableItem
            key={variable}
            name={variable}
            onRemove={() => updateEnvironment({ variables: { [variable]: null } })}
          >
            <InlineInput
              label={`Value of ${variable}`}
              className="input flex-1 font-mono text-xs"
              saved={value}
              onSave={(text) => updateEnvironment({ variables: { [variable]: text } })}
            />
          </RemovableItem>
        ))}
        <AddItemForm
          fields={[
            { label: "Variable name", placeholder: "NAME" },
            { label: "Variable value", placeholder: "value" },
          ]}
          onAdd={([variable = "", value = ""]) =>
            updateEnvironment({ variables: { [variable.trim()]: value } })
          }
        />
      </PageSection>
      <PageSection title="Secrets">
        {environment.secrets.map((secret) => (
          <RemovableItem key={secret} name={secret} onRemove={() => removeSecret(secret)}>
            <span className="text-faint text-xs">Hidden</span>
          </RemovableItem>
        ))}
        <AddItemForm
          hint="A secret is never shown again, and is masked in transcripts. Add it again to replace it."
          fields={[
            { label: "Secret name", placeholder: "NAME" },
            { label: "Secret value", placeholder: "value", type: "password" },
          ]}
          onAdd={([secret = "", value = ""]) => updateEnvironment({ secrets: { [secret.trim()]: value } })}
        />
      </PageSection>
      <PageSection title="New worktrees">
        <div className="px-4 py-3">
          <AutosaveTextArea
            draftKey={`environment ${name} setup`}
            saved={environment.setup ?? ""}
            onSave={(text) => updateEnvironment({ setup: text.trim() || null })}
            mono
            label="Set-up command"
            placeholder="npm ci"
            hint="Runs once in each new worktree, before the agent starts."
          />
        </div>
        <EditableList
          hint="Ignored files to copy in from your checkout. They are never committed."
          field={{ label: "File to copy", placeholder: ".env.local" }}
          items={environment.copy}
          onChange={(copy) => updateEnvironment({ copy })}
        />
      </PageSection>
    </>
  );
}

async function createEnvironment([name = ""]: string[]) {
  const created = await sendCommand("environment.set", { name: name.trim() });
  if (created) navigate(`${LIST_PATH}/${created.name}`);
  return created;
}

export function EnvironmentSettings({ name }: { name?: string }) {
  return (
    <QueryBoundary query={useApi("environment.list", {})}>
      {({ items }) => {
        const environment = items.find((item) => item.name === name);
        if (environment) return <EnvironmentDetails key={name} environment={environment} />;
        return (
          <PageSection title="Environments">
            {items.map((item) => (
              <SettingsLinkRow
                key={item.name}
                href={`${LIST_PATH}/${item.name}`}
                icon={Boxes}
                name={item.name}
                detail={`${pluralize(Object.keys(item.variables).length, "variable")}, ${pluralize(item.secrets.length, "secret")}`}
              />
            ))}
            <AddItemForm
              hint="An environment gives a task's worktree its variables, secrets and set-up."
              fields={[{ label: "New environment", placeholder: "staging" }]}
              onAdd={createEnvironment}
            />
          </PageSection>
        );
      }}
    </QueryBoundary>
  );
}
