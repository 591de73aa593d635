import { FileDown, Image, X } from "lucide-react";
import { useState } from "react";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { useUncachedApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { sendCommand } from "../../api/send-command.ts";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { Dialog } from "../../ui/overlays/dialog.tsx";

function ImagePreviewDialog({ id, name, onClose }: { id: string; name: string; onClose(): void }) {
  return (
    <Dialog title={name} wide onClose={onClose}>
      <QueryBoundary query={useUncachedApi("task.attachment", { id, name })}>
        {({ mediaType, data }) => {
          const url = `data:${mediaType};base64,${data}`;
          return (
            <div className="grid justify-items-start gap-3">
              <img src={url} alt={name} className="max-h-[60vh] rounded-md border" />
              <a href={url} download={name} className="link">
                Download
              </a>
            </div>
          );
        }}
      </QueryBoundary>
    </Dialog>
  );
}

async function downloadAttachment(id: string, name: string): Promise<void> {
  const file = await sendCommand("task.attachment", { id, name });
  if (!file) return;
  const href = `data:${file.mediaType};base64,${file.data}`;
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

async function removeAttachment(id: string, name: string): Promise<void> {
  const body = "An agent that has seen it already does not forget it.";
  if (await requestConfirmation({ title: `Remove ${name}?`, body, confirmLabel: "Remove", danger: true }))
    await sendCommand("task.detach", { id, name });
}

export function AttachmentList({
  task: { id, attachments },
  isEditable,
}: {
  task: TaskView;
  isEditable?: boolean;
}) {
  const [previewName, setPreviewName] = useState<string | null>(null);
  if (attachments.length === 0) return null;
  return (
    <div className="mt-1 flex min-w-0 flex-wrap gap-1.5">
      {attachments.map(({ name, mediaType }) => {
        const isImage = mediaType.startsWith("image/");
        return (
          <span key={name} className="flex max-w-full">
            <Button
              size="small"
              className="min-w-0 shrink!"
              icon={isImage ? Image : FileDown}
              onPress={() => (isImage ? setPreviewName(name) : downloadAttachment(id, name))}
            >
              <span className="truncate">{name}</span>
            </Button>
            {isEditable && (
              <IconButton
                size="small"
                icon={X}
                label={`Remove ${name}`}
                onPress={() => removeAttachment(id, name)}
              />
            )}
          </span>
        );
      })}
      {previewName && <ImagePreviewDialog id={id} name={previewName} onClose={() => setPreviewName(null)} />}
    </div>
  );
}
