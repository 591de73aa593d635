import { ArrowUp, StickyNote } from "lucide-react";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { isOpenStatus, USER_ASSIGNEE } from "../../../core/task/vocabulary.ts";
import { useCommandSender } from "../../api/send-command.ts";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { removeSentFiles, removeSentText, useDraftFiles, useTextDraft } from "../../ui/forms/drafts.ts";
import { ErrorMessage } from "../../ui/text/message-text.tsx";
import { editTasks } from "../actions/task-commands.ts";
import { AttachButton, addValidFiles, createFileDropProps, readUploads } from "../brief/attachments.tsx";
import { PromptField } from "../brief/prompt-field.tsx";
import { PropertyChips } from "../properties/property-layouts.tsx";

type SendMode = "say" | "interrupt" | "post";

function getPlaceholder(task: TaskView): string {
  if (task.status === "review") return "Ask for changes; this returns the task";
  if (task.status === "active") return "Message the agent; it reads this when its turn ends";
  return task.status === "backlog" ? "Leave a message for the agent's next run" : "Message the agent";
}

export function TaskMessageForm({ task }: { task: TaskView }) {
  const { id } = task;
  const [text, setText] = useTextDraft(id);
  const [files, setFiles] = useDraftFiles(id);
  const { send, pending, error } = useCommandSender();
  const hasAgent = isOpenStatus(task.status) && task.agent !== USER_ASSIGNEE;
  const isWorking = task.state === "running" || task.state === "planning";
  const attachFiles = (addedFiles: File[]) => setFiles(addValidFiles(files, addedFiles, task.attachments));
  const hasText = text.trim() !== "";
  const canSubmit = (hasText || files.length > 0) && !pending;

  async function submitMessage(sendMode: SendMode) {
    const attachments = canSubmit && (await readUploads(files));
    if (!attachments) return;
    const isUpdate = sendMode === "post" || !hasAgent;
    if ((isUpdate || !hasText) && attachments.length > 0) {
      if (!(await send("task.attach", { id, attachments }))) return;
      removeSentFiles(id, files);
    }
    if (!hasText) return;
    const result = isUpdate
      ? await send("task.post", { id, text })
      : await send("task.say", { id, text, attachments, interrupt: sendMode === "interrupt" && isWorking });
    if (!result) return;
    removeSentText(id, text);
    removeSentFiles(id, files);
  }

  return (
    <form
      {...createFileDropProps(attachFiles)}
      aria-label="Write to the task"
      className="card mx-3 mb-3 shrink-0 rounded-xl border-edge focus-within:border-accent"
    >
      <div className="grid grid-cols-1 gap-2 px-3 pt-2.5">
        <PromptField
          label="Message"
          placeholder={hasAgent ? getPlaceholder(task) : "Post an update"}
          className="min-h-7"
          text={text}
          files={files}
          attachedNames={task.attachments.map((attachment) => attachment.name)}
          onTextChange={setText}
          onFilesChange={setFiles}
          onSubmit={(event) =>
            submitMessage(event.altKey ? "post" : event.ctrlKey || event.metaKey ? "interrupt" : "say")
          }
        />
        <ErrorMessage text={error} />
      </div>
      <div className="flex flex-wrap items-center gap-0.5 p-1.5">
        <AttachButton onAdd={attachFiles} />
        {hasAgent && (
          <PropertyChips
            names={["mode", "permission"]}
            variant="ghost"
            values={task}
            readOnlyFields={task.fixed}
            onChange={(changes) => editTasks([task], changes)}
          />
        )}
        <div className="ml-auto flex gap-1">
          {hasAgent && (
            <IconButton
              icon={StickyNote}
              label="Post without waking the agent"
              keys="Alt ↵"
              isDisabled={!canSubmit}
              onPress={() => submitMessage("post")}
            />
          )}
          {isWorking && canSubmit && hasText && (
            <Button onPress={() => submitMessage("interrupt")}>Send now</Button>
          )}
          <IconButton
            icon={ArrowUp}
            variant="primary"
            label={hasAgent ? "Send" : "Post"}
            keys="↵"
            isDisabled={!canSubmit}
            onPress={() => submitMessage("say")}
          />
        </div>
      </div>
    </form>
  );
}
