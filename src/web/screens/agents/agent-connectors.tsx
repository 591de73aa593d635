import { Pencil, Plus, X } from "lucide-react";
import { useState } from "react";
import type { AgentView, ConnectorView } from "../../../contract/views/agents.ts";
import { sendCommand, useCommandSender } from "../../api/send-command.ts";
import { splitCommandLine } from "../../shared/agents/add-agent-dialog.tsx";
import { SectionMessage, SummaryRow } from "../../shared/summary-rows.tsx";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { TextField } from "../../ui/forms/field.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { FormDialog } from "../../ui/overlays/form-dialog.tsx";

function formatConnectorAddress({ url, command = [] }: Partial<ConnectorView>): string {
  return url ?? command.map((argument) => (/[\s']/.test(argument) ? `"${argument}"` : argument)).join(" ");
}

function ConnectorDialog({
  agent,
  connector,
  onClose,
}: {
  agent: string;
  connector: Partial<ConnectorView>;
  onClose(): void;
}) {
  const [name, setName] = useState(connector.name ?? "");
  const [address, setAddress] = useState(formatConnectorAddress(connector));
  const [secret, setSecret] = useState({ name: "", value: "" });
  const sender = useCommandSender();
  const isUrl = /^https?:/i.test(address.trim());
  const newAddress = isUrl ? { url: address.trim() } : { command: splitCommandLine(address) };
  const saveConnector = () =>
    sender.send("connector.set", {
      agent,
      name: name.trim(),
      ...(address !== formatConnectorAddress(connector) && newAddress),
      ...(secret.name && { secrets: { [secret.name.trim()]: secret.value || null } }),
    });
  const existingSecretsHint = connector.secrets?.length
    ? ` It has ${connector.secrets.join(", ")}: a name with no value removes one, and a new address removes all.`
    : "";
  return (
    <FormDialog
      title={connector.name ?? "Add a connector"}
      submitLabel="Save"
      sender={sender}
      onSubmit={saveConnector}
      onClose={onClose}
    >
      {!connector.name && (
        <TextField autoFocus required label="Name" placeholder="tracker" value={name} onChange={setName} />
      )}
      <TextField
        mono
        required
        label="URL or command"
        placeholder="https://example.com/mcp"
        value={address}
        onChange={setAddress}
      />
      <TextField
        mono
        required={secret.value !== ""}
        label={isUrl ? "Secret header" : "Secret variable"}
        placeholder={isUrl ? "Authorization" : "API_TOKEN"}
        value={secret.name}
        onChange={(text) => setSecret({ ...secret, name: text })}
      />
      <TextField
        mono
        type="password"
        label="Its value"
        hint={`Kept in your home, masked in transcripts and never shown again.${existingSecretsHint}`}
        value={secret.value}
        onChange={(value) => setSecret({ ...secret, value })}
      />
    </FormDialog>
  );
}

export function AgentConnectors({ agent: { name: agent, connectors } }: { agent: AgentView }) {
  const [editedConnector, setEditedConnector] = useState<Partial<ConnectorView> | null>(null);
  async function removeConnector(name: string) {
    const isConfirmed = await requestConfirmation({
      title: `Remove ${name}?`,
      body: "Its secrets are forgotten.",
      confirmLabel: "Remove",
      danger: true,
    });
    if (isConfirmed) await sendCommand("connector.remove", { agent, name });
  }
  return (
    <PageSection
      title="Connectors"
      action={
        <Button icon={Plus} onPress={() => setEditedConnector({})}>
          Add connector
        </Button>
      }
    >
      {connectors.length === 0 ? (
        <SectionMessage>
          MCP servers that its runs can use. Each call asks first, unless the task has full access.
        </SectionMessage>
      ) : (
        <ul className="divide-y">
          {connectors.map((connector) => (
            <SummaryRow
              key={connector.name}
              title={connector.name}
              detail={[
                formatConnectorAddress(connector),
                ...connector.secrets.map((secret) => `${secret} ••••••`),
              ].join(" · ")}
            >
              <IconButton
                icon={Pencil}
                label={`Edit ${connector.name}`}
                onPress={() => setEditedConnector(connector)}
              />
              <IconButton
                icon={X}
                label={`Remove ${connector.name}`}
                onPress={() => removeConnector(connector.name)}
              />
            </SummaryRow>
          ))}
        </ul>
      )}
      {editedConnector && (
        <ConnectorDialog agent={agent} connector={editedConnector} onClose={() => setEditedConnector(null)} />
      )}
    </PageSection>
  );
}
