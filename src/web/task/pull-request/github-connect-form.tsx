import { useState } from "react";
import { useCommandSender } from "../../api/send-command.ts";
import { TextField } from "../../ui/forms/field.tsx";
import { DialogForm } from "../../ui/overlays/dialog-form.tsx";
import { Disclosure } from "../../ui/text/code-block.tsx";

export function GitHubConnectForm({
  api: currentApiUrl,
  onCancel,
  onDone,
}: {
  api: string;
  onCancel(): void;
  onDone?(): void;
}) {
  const [token, setToken] = useState("");
  const [api, setApi] = useState(currentApiUrl);
  const { send, pending, error } = useCommandSender();
  const connectGitHub = async () => (await send("github.connect", { token, api })) && onDone?.();
  return (
    <DialogForm
      submitLabel="Connect"
      isPending={pending !== null}
      error={error}
      onSubmit={connectGitHub}
      onCancel={onCancel}
    >
      <TextField
        autoFocus
        mono
        type="password"
        label="GitHub token"
        hint="The output of `gh auth token`, or a token that may write pull requests and read checks and issues. It is never shown again."
        value={token}
        onChange={setToken}
      />
      <Disclosure summary={`Sent only to ${new URL(currentApiUrl).host}`}>
        <TextField
          mono
          label="API address"
          hint="For Enterprise Server: `https://HOST/api/v3`."
          value={api}
          onChange={setApi}
        />
      </Disclosure>
    </DialogForm>
  );
}
