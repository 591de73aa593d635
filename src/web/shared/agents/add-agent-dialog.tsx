import { useState } from "react";
import { useCommandSender } from "../../api/send-command.ts";
import { TextField } from "../../ui/forms/field.tsx";
import { FormDialog } from "../../ui/overlays/form-dialog.tsx";

/**
 * Splits `command` into arguments. No shell runs the command, so quotes only group an argument that contains spaces.
 */
export function splitCommandLine(command: string): string[] {
  const tokens = command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return tokens.map((token) => token.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

export function AddAgentDialog({ onClose }: { onClose(): void }) {
  const [name, setName] = useState("");
  const [command, setCommand] = useState("");
  const sender = useCommandSender();
  const addAgent = () => sender.send("agent.add", { name: name.trim(), command: splitCommandLine(command) });
  return (
    <FormDialog title="Add an agent" submitLabel="Add" sender={sender} onSubmit={addAgent} onClose={onClose}>
      <TextField autoFocus required label="Name" placeholder="my-agent" value={name} onChange={setName} />
      <TextField
        mono
        required
        label="Command"
        placeholder="my-agent --acp"
        hint="Any program that speaks the Agent Client Protocol. Put quotes around a word with spaces."
        value={command}
        onChange={setCommand}
      />
    </FormDialog>
  );
}
