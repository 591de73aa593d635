import { KeyRound } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { OperationOutput } from "../../../../contract/index.ts";
import type { NamedToken } from "../../../../contract/operations/token.ts";
import { TOKEN_SCOPE_LABELS, TOKEN_SCOPES, type TokenScope } from "../../../../contract/scopes.ts";
import { useApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { sendCommand, useCommandSender } from "../../../api/send-command.ts";
import { Badge } from "../../../ui/badge.tsx";
import { Button } from "../../../ui/controls/button.tsx";
import { SegmentedControl } from "../../../ui/controls/segmented-control.tsx";
import { Switch, TextField } from "../../../ui/forms/field.tsx";
import { PageSection } from "../../../ui/layout/page-section.tsx";
import { requestConfirmation } from "../../../ui/overlays/confirmation-dialog.tsx";
import { CopyableSnippet } from "../../../ui/text/copyable-snippet.tsx";
import { ErrorMessage } from "../../../ui/text/message-text.tsx";
import { formatTimestamp } from "../../../ui/text/time.tsx";
import { formatMcpConfig, McpClientSetup } from "./mcp-client-setup.tsx";

const EXPIRY_LABELS = { "": "Never", "30d": "30 days", "365d": "A year" };

function TokenRow({ token: { name, scopes, usedAt, expiresAt } }: { token: NamedToken }) {
  const isExpired = expiresAt !== null && Date.parse(expiresAt) < Date.now();
  async function revokeToken() {
    const body = "Whatever uses it is refused from now on.";
    if (await requestConfirmation({ title: `Revoke ${name}?`, body, confirmLabel: "Revoke", danger: true }))
      await sendCommand("token.revoke", { name });
  }
  return (
    <div className="flex items-center gap-3 px-4 py-3">
      <KeyRound className="size-4 shrink-0 text-faint" />
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap items-center gap-1.5">
          <span className="wrap-anywhere mr-1 font-medium">{name}</span>
          {scopes.map((scope) => (
            <Badge key={scope}>{scope}</Badge>
          ))}
          {isExpired && <Badge tone="bad">Lapsed</Badge>}
        </div>
        <p className="text-faint text-xs">
          {usedAt ? `Used ${formatTimestamp(usedAt, true)}` : "Never used"}
          {expiresAt &&
            !isExpired &&
            ` · lapses ${new Date(expiresAt).toLocaleDateString(undefined, { dateStyle: "medium" })}`}
        </p>
      </div>
      <Button aria-label={`Revoke ${name}`} onPress={revokeToken}>
        Revoke
      </Button>
    </div>
  );
}

function NewTokenForm({ onCreated }: { onCreated(createdToken: OperationOutput<"token.add">): void }) {
  const [name, setName] = useState("");
  const [scopes, setScopes] = useState<TokenScope[]>([...TOKEN_SCOPES]);
  const [expiry, setExpiry] = useState<keyof typeof EXPIRY_LABELS>("");
  const form = useCommandSender();
  return (
    <form
      className="grid grid-cols-1 gap-3 px-4 py-3"
      onSubmit={async (event) => {
        event.preventDefault();
        const createdToken = await form.send("token.add", {
          name: name.trim(),
          scopes,
          days: Number.parseInt(expiry, 10) || undefined,
        });
        if (!createdToken) return;
        setName("");
        onCreated(createdToken);
      }}
    >
      <TextField
        label="New token"
        placeholder="dashboard"
        hint="For a script, or for MCP over HTTP."
        value={name}
        onChange={setName}
      />
      <div className="-ml-2.5 grid justify-items-start">
        {TOKEN_SCOPES.map((scope) => (
          <Switch
            key={scope}
            label={TOKEN_SCOPE_LABELS[scope]}
            isOn={scopes.includes(scope)}
            isDisabled={scope === "read"}
            onChange={(isOn) =>
              setScopes(isOn ? [...scopes, scope] : scopes.filter((otherScope) => otherScope !== scope))
            }
          />
        ))}
      </div>
      <SegmentedControl
        label="Lapses"
        options={EXPIRY_LABELS}
        value={expiry}
        onChange={(next) => setExpiry(next)}
      />
      <ErrorMessage text={form.error} />
      <Button
        type="submit"
        variant="primary"
        className="justify-self-end"
        isDisabled={!name.trim()}
        isPending={form.pending !== null}
      >
        Make token
      </Button>
    </form>
  );
}

export function TokenSettings() {
  const [createdToken, setCreatedToken] = useState<OperationOutput<"token.add"> | null>(null);
  return (
    <>
      <McpClientSetup />
      <QueryBoundary query={useApi("token.list", {})}>
        {({ items }) => (
          <PageSection
            title="Tokens"
            action={
              <Link href="/docs" className="text-faint text-xs underline hover:text-ink">
                API reference
              </Link>
            }
          >
            {items.map((token) => (
              <TokenRow key={token.name} token={token} />
            ))}
            {createdToken && items.some(({ name }) => name === createdToken.name) && (
              <div role="status" className="grid grid-cols-1 gap-3 px-4 py-3">
                <CopyableSnippet
                  label="the token"
                  hint={`Copy the token for ${createdToken.name} now. It is never shown again.`}
                  text={createdToken.token}
                />
                <CopyableSnippet
                  label="the settings for HTTP"
                  hint="For an assistant that connects over HTTP:"
                  text={formatMcpConfig({
                    type: "http",
                    url: `${location.origin}/mcp`,
                    headers: { Authorization: `Bearer ${createdToken.token}` },
                  })}
                />
              </div>
            )}
            <NewTokenForm onCreated={setCreatedToken} />
          </PageSection>
        )}
      </QueryBoundary>
    </>
  );
}
