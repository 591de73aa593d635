import { useState } from "react";
import type { GitHubView } from "../../../../contract/views/pull-requests.ts";
import { useUncachedApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { sendCommand } from "../../../api/send-command.ts";
import { GitHubConnectForm } from "../../../task/pull-request/github-connect-form.tsx";
import { Button } from "../../../ui/controls/button.tsx";
import { PageSection, SettingRow } from "../../../ui/layout/page-section.tsx";
import { requestConfirmation } from "../../../ui/overlays/confirmation-dialog.tsx";
import { Dialog } from "../../../ui/overlays/dialog.tsx";
import { ConnectionErrorRow } from "./connection-error-row.tsx";

function formatAccountStatus({ from: tokenSource, login, api }: GitHubView): string {
  const { host } = new URL(api);
  if (tokenSource === "environment") return `Using the server's \`GH_TOKEN\` or \`GITHUB_TOKEN\` on ${host}.`;
  return tokenSource
    ? `Connected to ${host}${login ? ` as ${login}` : ""}.`
    : "Open pull requests, follow their checks, and import issues.";
}

async function disconnectGitHub() {
  const body = "The token is forgotten. Pull requests stay as they are.";
  if (
    await requestConfirmation({ title: "Disconnect GitHub?", body, confirmLabel: "Disconnect", danger: true })
  )
    await sendCommand("github.disconnect", {});
}

export function GitHubSettings() {
  const [isEditing, setEditing] = useState(false);
  const closeDialog = () => setEditing(false);
  return (
    <PageSection title="GitHub">
      <QueryBoundary query={useUncachedApi("github.show", {})}>
        {(github) => (
          <>
            <SettingRow label="Account" hint={formatAccountStatus(github)}>
              <div className="flex flex-wrap justify-end gap-1.5">
                <Button onPress={() => setEditing(true)}>{github.from ? "Change token" : "Connect"}</Button>
                {github.from === "secrets" && <Button onPress={disconnectGitHub}>Disconnect</Button>}
              </div>
            </SettingRow>
            <ConnectionErrorRow text={github.problem} />
            {github.projects.map(({ project, repository }) => (
              <SettingRow key={project} label={project}>
                <code className="truncate text-faint text-xs">{repository}</code>
              </SettingRow>
            ))}
            {isEditing && (
              <Dialog title="Connect GitHub" isForm onClose={closeDialog}>
                <GitHubConnectForm api={github.api} onCancel={closeDialog} onDone={closeDialog} />
              </Dialog>
            )}
          </>
        )}
      </QueryBoundary>
    </PageSection>
  );
}
