import { useState } from "react";
import type { SlackView } from "../../../../contract/views/notifications.ts";
import { useApi, useProjects } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { sendCommand, useCommandSender } from "../../../api/send-command.ts";
import { Badge } from "../../../ui/badge.tsx";
import { Button } from "../../../ui/controls/button.tsx";
import { OptionalPicker, Picker, toPickerOptions } from "../../../ui/controls/picker.tsx";
import { InlineInput, TextField } from "../../../ui/forms/field.tsx";
import { PageSection, SettingRow } from "../../../ui/layout/page-section.tsx";
import { requestConfirmation } from "../../../ui/overlays/confirmation-dialog.tsx";
import { Dialog } from "../../../ui/overlays/dialog.tsx";
import { DialogForm } from "../../../ui/overlays/dialog-form.tsx";
import { Disclosure } from "../../../ui/text/code-block.tsx";
import { ExternalLink } from "../../../ui/text/external-link.tsx";
import { ConnectionErrorRow } from "./connection-error-row.tsx";

const CONNECTION_STATE_BADGES = {
  connecting: ["Connecting", "working"],
  connected: ["Connected", "good"],
  failed: ["Failed", "bad"],
} as const;

const SLACK_PERMISSION_OPTIONS = [
  { value: "ask", label: "Ask permission" },
  { value: "balanced", label: "Balanced" },
] as const;

const parseMemberIds = (text: string) => text.split(/[\s,]+/).filter(Boolean);

function SlackConnectForm({ members, onClose }: { members: string[]; onClose(): void }) {
  const [appToken, setAppToken] = useState("");
  const [botToken, setBotToken] = useState("");
  const [users, setUsers] = useState(members.join(", "));
  const [api, setApi] = useState("");
  const manifest = encodeURIComponent(JSON.stringify(useApi("slack.manifest", {}).data ?? {}));
  const { send, pending, error } = useCommandSender();
  const connectSlack = async () =>
    (await send("slack.connect", {
      appToken,
      botToken,
      users: parseMemberIds(users),
      api: api || undefined,
    })) && onClose();
  return (
    <DialogForm
      submitLabel="Connect"
      isPending={pending !== null}
      error={error}
      onSubmit={connectSlack}
      onCancel={onClose}
    >
      <p className="text-soft">
        First{" "}
        <ExternalLink href={`https://api.slack.com/apps?new_app=1&manifest_json=${manifest}`}>
          create the app in Slack
        </ExternalLink>{" "}
        and install it. It needs no public address.
      </p>
      <TextField
        mono
        type="password"
        label="App-level token"
        placeholder="xapp-…"
        hint="Made under Basic Information, with the scope `connections:write`."
        value={appToken}
        onChange={setAppToken}
      />
      <TextField
        mono
        type="password"
        label="Bot token"
        placeholder="xoxb-…"
        hint="Under OAuth & Permissions."
        value={botToken}
        onChange={setBotToken}
      />
      <TextField
        mono
        label="Member IDs"
        placeholder="U012AB3CD"
        hint="These people act as you. “Copy member ID” is in a profile's menu."
        value={users}
        onChange={setUsers}
      />
      <Disclosure summary="GovSlack">
        <TextField
          mono
          label="API address"
          placeholder="https://slack-gov.com/api"
          value={api}
          onChange={setApi}
        />
      </Disclosure>
    </DialogForm>
  );
}

function SlackOptionRows({ slack }: { slack: SlackView }) {
  const projects = toPickerOptions(useProjects().map(({ name }) => name));
  const inputProps = { spellCheck: false, className: "input w-56 font-mono text-xs" };
  return (
    <>
      <SettingRow label="Members" hint="They act as you. Anyone else is refused.">
        <InlineInput
          {...inputProps}
          label="Members"
          saved={slack.users.join(", ")}
          onSave={(text) => sendCommand("slack.connect", { users: parseMemberIds(text) })}
        />
      </SettingRow>
      <SettingRow label="Channel" hint="The ID of the channel for asks. Invite the app to it.">
        <InlineInput
          {...inputProps}
          label="Channel"
          placeholder="Direct message"
          saved={slack.channel ?? ""}
          onSave={(text) => sendCommand("slack.connect", { channel: text.trim() || null })}
        />
      </SettingRow>
      <SettingRow label="Project" hint="For a task from Slack that names none.">
        <OptionalPicker
          label="Project"
          emptyLabel="Default project"
          options={projects}
          value={slack.project}
          onChange={(project) => sendCommand("slack.connect", { project })}
        />
      </SettingRow>
      <SettingRow label="Permission" hint="For tasks from Slack. Full access is never given there.">
        <Picker
          label="Permission"
          options={[...SLACK_PERMISSION_OPTIONS]}
          value={slack.permission}
          onChange={(permission) => sendCommand("slack.connect", { permission })}
        />
      </SettingRow>
    </>
  );
}

async function disconnectSlack() {
  const body = "Its tokens are forgotten. Tasks and messages stay as they are.";
  if (
    await requestConfirmation({ title: "Disconnect Slack?", body, confirmLabel: "Disconnect", danger: true })
  )
    await sendCommand("slack.disconnect", {});
}

export function SlackSettings() {
  const [isEditing, setEditing] = useState(false);
  const query = useApi("slack.show", {});
  const stateBadge =
    query.data && query.data.state !== "off" ? CONNECTION_STATE_BADGES[query.data.state] : null;
  return (
    <PageSection title="Slack" action={stateBadge && <Badge tone={stateBadge[1]}>{stateBadge[0]}</Badge>}>
      <QueryBoundary query={query}>
        {(slack) => (
          <>
            <SettingRow
              label={slack.team || "App"}
              hint="Mention the app to start a task, and answer asks in their threads."
            >
              <div className="flex flex-wrap justify-end gap-1.5">
                <Button onPress={() => setEditing(true)}>{stateBadge ? "Change tokens" : "Connect"}</Button>
                {stateBadge && <Button onPress={disconnectSlack}>Disconnect</Button>}
              </div>
            </SettingRow>
            <ConnectionErrorRow text={slack.problem} />
            {stateBadge && <SlackOptionRows slack={slack} />}
            {isEditing && (
              <Dialog title="Connect Slack" isForm onClose={() => setEditing(false)}>
                <SlackConnectForm members={slack.users} onClose={() => setEditing(false)} />
              </Dialog>
            )}
          </>
        )}
      </QueryBoundary>
    </PageSection>
  );
}
