import { CircleCheck, FlaskConical } from "lucide-react";
import { useId, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import type { OperationOutput } from "../../../contract/index.ts";
import type { AgentView } from "../../../contract/views/agents.ts";
import { useCommandSender } from "../../api/send-command.ts";
import { Button } from "../../ui/controls/button.tsx";
import { TextField } from "../../ui/forms/field.tsx";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { Dialog, DialogActions } from "../../ui/overlays/dialog.tsx";
import { CodeBlock, Disclosure } from "../../ui/text/code-block.tsx";
import { ErrorMessage, MessageText } from "../../ui/text/message-text.tsx";
import { AgentBehaviorFields, type AgentSettingsChanges, ProviderFields } from "./agent-fields.tsx";

function AgentTestResult({ result: { ok, message } }: { result: OperationOutput<"agent.test"> }) {
  if (!ok) return <ErrorMessage text={message} />;
  return (
    <p role="status" className="flex gap-1.5 text-good">
      <CircleCheck className="mt-0.75" />
      <MessageText text={message} />
    </p>
  );
}

export function AgentDialog({ agent, onClose }: { agent: AgentView; onClose(): void }) {
  const { name } = agent;
  const modelListId = useId();
  const [isInitialSetup] = useState(agent.health === "unconfigured");
  const [changes, setChanges] = useState<AgentSettingsChanges>({});
  const [result, setResult] = useState<OperationOutput<"agent.test"> | null>(null);
  const { send, pending, error } = useCommandSender();
  const values = { ...agent, ...changes };

  const isBuiltIn = name === "builtin";
  const updateSettings = (newChanges: AgentSettingsChanges) => setChanges({ ...changes, ...newChanges });
  const behaviorFields = <AgentBehaviorFields values={values} onChange={updateSettings} />;
  const saveSettings = async () =>
    Object.keys(changes).length === 0 || send("agent.setup", { name, ...changes });

  async function testAgent() {
    setResult(null);
    // The built-in agent always starts, so only sending a prompt verifies its API key and model.
    if (await saveSettings()) setResult(await send("agent.test", { name, prompt: isBuiltIn }));
  }

  async function removeAgent() {
    const body = agent.preset ? "Your settings for it are removed." : "Its tasks keep their history.";
    const isConfirmed = await requestConfirmation({
      title: `Remove ${agent.title}?`,
      body,
      confirmLabel: "Remove",
      danger: true,
    });
    if (!isConfirmed || !(await send("agent.remove", { name }))) return;
    onClose();
    if (location.pathname.startsWith("/agents/")) navigate("/agents");
  }

  return (
    <Dialog isForm title={agent.title} onClose={onClose}>
      <form
        className="grid grid-cols-1 gap-3.5"
        onSubmit={async (event) => {
          event.preventDefault();
          if (await saveSettings()) onClose();
        }}
      >
        {!agent.preset && !isBuiltIn && <CodeBlock>{agent.command.join(" ")}</CodeBlock>}
        {isBuiltIn && <ProviderFields values={values} onChange={updateSettings} />}
        <TextField
          mono
          label="Model"
          list={modelListId}
          placeholder={isBuiltIn ? undefined : "The agent's own choice"}
          hint={
            isBuiltIn
              ? "Test saves these settings and sends the model one short prompt."
              : "Test saves these settings, starts the agent and lists its models here."
          }
          value={values.model ?? ""}
          onChange={(model) => updateSettings({ model: model || null })}
        />
        <datalist id={modelListId}>
          {result?.models.map((model) => (
            <option key={model.id} value={model.id} label={model.name} />
          ))}
        </datalist>
        {result && <AgentTestResult result={result} />}
        {/* On initial setup the optional fields are collapsed, so that the required fields stay visible. */}
        {isInitialSetup ? (
          <Disclosure summary="Profile, access and instructions">{behaviorFields}</Disclosure>
        ) : (
          behaviorFields
        )}

        <ErrorMessage text={error} />
        <div className="flex items-end justify-between">
          {agent.file ? (
            <Button size="large" variant="ghost" className="-ml-3" onPress={removeAgent}>
              Remove
            </Button>
          ) : (
            <span />
          )}
          <DialogActions onCancel={onClose}>
            <Button
              size="large"
              icon={FlaskConical}
              isDisabled={isBuiltIn && !(values.provider && values.model)}
              isPending={pending === "agent.test"}
              onPress={testAgent}
            >
              Test
            </Button>
            <Button size="large" type="submit" variant="primary">
              Save
            </Button>
          </DialogActions>
        </div>
      </form>
    </Dialog>
  );
}
