import { useState } from "react";
import { useCommandSender } from "../../api/send-command.ts";
import { openTaskPanel } from "../../navigation/task-route.ts";
import { TextArea } from "../../ui/forms/field.tsx";
import { FormDialog } from "../../ui/overlays/form-dialog.tsx";
import { type AgentTaskContext, TaskContextFields } from "./task-context-fields.tsx";

const DEFAULT_PROMPT =
  "Look around this project, and say in three sentences what it is and what you would improve first. Change nothing.";

export function TryAgentDialog({ agent, onClose }: { agent: string; onClose(): void }) {
  const [prompt, setPrompt] = useState(DEFAULT_PROMPT);
  const [taskContext, setTaskContext] = useState<AgentTaskContext>({ permission: "ask" });
  const sender = useCommandSender();
  async function startTrialTask() {
    const task = await sender.send("task.add", { prompt, agent, ...taskContext, start: true });
    if (task) openTaskPanel(task.id);
    return task;
  }
  return (
    <FormDialog
      title={`Try ${agent}`}
      submitLabel="Start"
      sender={sender}
      onSubmit={startTrialTask}
      onClose={onClose}
    >
      <TextArea
        autoFocus
        required
        submitsOnEnter
        label="Task"
        hint="It becomes an ordinary task on the board, and may cost money."
        value={prompt}
        onFocus={({ target }) => prompt === DEFAULT_PROMPT && target.select()}
        onChange={setPrompt}
      />
      <TaskContextFields taskContext={taskContext} onChange={setTaskContext} />
    </FormDialog>
  );
}
