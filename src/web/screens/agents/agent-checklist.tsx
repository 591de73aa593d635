import { Plus, X } from "lucide-react";
import { useState } from "react";
import type { AgentView } from "../../../contract/views/agents.ts";
import { sendCommand, useCommandSender } from "../../api/send-command.ts";
import { SectionMessage, SummaryRow } from "../../shared/summary-rows.tsx";
import { capitalizeText } from "../../task/labels.ts";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { TextField } from "../../ui/forms/field.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { FormDialog } from "../../ui/overlays/form-dialog.tsx";
import { showToast } from "../../ui/overlays/toast.tsx";
import { type AgentTaskContext, TaskContextFields } from "./task-context-fields.tsx";

function AddChecklistItemDialog({ agent, onClose }: { agent: string; onClose(): void }) {
  const [text, setText] = useState("");
  const [every, setEvery] = useState("1d");
  const [taskContext, setTaskContext] = useState<AgentTaskContext>({ permission: "ask" });
  const sender = useCommandSender();
  const addItem = () => sender.send("checklist.add", { agent, text, every, ...taskContext });
  return (
    <FormDialog
      title="Add to the checklist"
      submitLabel="Add"
      sender={sender}
      onSubmit={addItem}
      onClose={onClose}
    >
      <TextField
        autoFocus
        required
        label="What to do"
        placeholder="Look for flaky tests"
        value={text}
        onChange={setText}
      />
      <TextField
        required
        label="Every"
        hint="Such as 4h, 1d or 1w. It waits while its last task is open."
        value={every}
        onChange={setEvery}
      />
      <TaskContextFields taskContext={taskContext} onChange={setTaskContext} />
    </FormDialog>
  );
}

async function removeChecklistItem(agent: string, checklist: AgentView["checklist"], index: number) {
  const item = checklist[index];
  if (item && (await sendCommand("checklist.remove", { agent, number: index + 1 })))
    showToast("Removed the item.", {
      label: "Undo",
      run: () => sendCommand("checklist.add", { agent, ...item }),
    });
}

export function AgentChecklist({ agent: { name, checklist, heartbeat } }: { agent: AgentView }) {
  const [isAdding, setAdding] = useState(false);
  return (
    <PageSection
      title="Checklist"
      action={
        <Button icon={Plus} onPress={() => setAdding(true)}>
          Add item
        </Button>
      }
    >
      {checklist.length > 0 && (
        <ul className="divide-y">
          {checklist.map(({ text, every, project, permission = "ask" }, index) => (
            <SummaryRow
              key={`${project} ${text}`}
              title={text}
              detail={[`Every ${every}`, project, capitalizeText(permission)].filter(Boolean).join(" · ")}
            >
              <IconButton
                icon={X}
                label={`Remove ${text}`}
                onPress={() => removeChecklistItem(name, checklist, index)}
              />
            </SummaryRow>
          ))}
        </ul>
      )}
      {checklist.length === 0 ? (
        <SectionMessage>
          Standing chores. Its heartbeat starts a task for each as it falls due.
        </SectionMessage>
      ) : (
        !heartbeat && <SectionMessage>These wait until its heartbeat is on.</SectionMessage>
      )}
      {isAdding && <AddChecklistItemDialog agent={name} onClose={() => setAdding(false)} />}
    </PageSection>
  );
}
