import { useState } from "react";
import type { ChannelName, ChannelView } from "../../../../contract/views/notifications.ts";
import { generateTopicUrl } from "../../../../core/settings/ntfy-topic.ts";
import { ASK_KINDS, type AskKind } from "../../../../core/task/vocabulary.ts";
import { useCommandSender } from "../../../api/send-command.ts";
import { Button } from "../../../ui/controls/button.tsx";
import { TextField } from "../../../ui/forms/field.tsx";
import { Dialog } from "../../../ui/overlays/dialog.tsx";
import { DialogForm } from "../../../ui/overlays/dialog-form.tsx";
import { CodeBlock, CopyButton } from "../../../ui/text/code-block.tsx";

interface ChannelLabels {
  label: string;
  description: string;
  example?: string;
  token?: [label: string, hint: string];
}

export const CHANNEL_LABELS: Record<ChannelName, ChannelLabels> = {
  slack: {
    label: "Slack webhook",
    description: "Posts to a channel. To answer from Slack too, connect the app instead.",
    example: "https://hooks.slack.com/services/…",
  },
  ntfy: {
    label: "ntfy",
    description: "Pushes to your phone. Whoever knows a public topic can read it.",
    example: "https://ntfy.sh/your-topic",
    token: ["Access token", "Only for a protected topic."],
  },
  webhook: {
    label: "Webhook",
    description: "Posts JSON to your own endpoint, signed as Standard Webhooks has it.",
    example: "https://example.com/hooks/missionctl",
    token: ["Signing secret", "Leave it empty to get one."],
  },
  "slack-app": { label: "Slack app", description: "Posts each ask with its buttons." },
};

export const ASK_KIND_LABELS: Record<AskKind, string> = {
  question: "Questions",
  permission: "Permissions",
  plan: "Plans",
  failure: "Failures",
  budget: "Budgets",
  review: "Reviews",
};

function SigningSecretNotice({ secret, onClose }: { secret: string; onClose(): void }) {
  return (
    <div className="grid grid-cols-1 gap-3">
      <p>Give this signing secret to your endpoint. It is not shown again.</p>
      <div className="grid grid-cols-[1fr_auto] items-center gap-2">
        <CodeBlock>{secret}</CodeBlock>
        <CopyButton label="Copy the secret" text={secret} />
      </div>
      <Button autoFocus size="large" variant="primary" className="justify-self-end" onPress={onClose}>
        Done
      </Button>
    </div>
  );
}

export function NotificationChannelDialog({
  channel,
  saved,
  onClose,
}: {
  channel: ChannelName;
  saved?: ChannelView;
  onClose(): void;
}) {
  const labels = CHANNEL_LABELS[channel];
  const [url, setUrl] = useState(channel === "ntfy" && !saved ? generateTopicUrl : "");
  const [token, setToken] = useState("");
  const [kinds, setKinds] = useState(saved?.kinds ?? [...ASK_KINDS]);
  const [secret, setSecret] = useState<string | null>(null);
  const { send, pending, error } = useCommandSender();

  async function saveChannel() {
    const result = await send("notify.set", {
      channel,
      kinds,
      url: url || (saved ? undefined : ""),
      token: token || undefined,
    });
    if (result?.secret) setSecret(result.secret);
    else if (result) onClose();
  }

  return (
    <Dialog title={labels.label} isForm onClose={onClose}>
      {secret ? (
        <SigningSecretNotice secret={secret} onClose={onClose} />
      ) : (
        <DialogForm
          submitLabel="Save"
          isPending={pending !== null}
          error={error}
          onSubmit={saveChannel}
          onCancel={onClose}
        >
          <p className="text-soft">{labels.description}</p>
          {labels.example && (
            <TextField
              autoFocus
              mono
              label="Address"
              placeholder={saved ? `Unchanged, on ${saved.host}` : labels.example}
              hint={
                channel === "ntfy"
                  ? "Subscribe to it in the ntfy app now: it is never shown again."
                  : "It is kept as a secret, and never shown again."
              }
              value={url}
              onChange={setUrl}
            />
          )}
          {labels.token && (
            <TextField
              mono
              type="password"
              label={labels.token[0]}
              hint={saved && !url ? "Leave it empty to keep it as it is." : labels.token[1]}
              value={token}
              onChange={setToken}
            />
          )}
          <fieldset className="grid grid-cols-3 gap-1.5">
            <legend className="mb-1.5 font-medium">Send</legend>
            {ASK_KINDS.map((kind) => (
              <label key={kind} className="flex min-h-6 items-center gap-2">
                <input
                  type="checkbox"
                  checked={kinds.includes(kind)}
                  onChange={({ target }) =>
                    setKinds(
                      target.checked
                        ? [...kinds, kind]
                        : kinds.filter((selectedKind) => selectedKind !== kind),
                    )
                  }
                />
                {ASK_KIND_LABELS[kind]}
              </label>
            ))}
          </fieldset>
        </DialogForm>
      )}
    </Dialog>
  );
}
