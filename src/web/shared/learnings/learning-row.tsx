import clsx from "clsx";
import { Archive, ArchiveRestore, Pencil, Pin, PinOff } from "lucide-react";
import { useState } from "react";
import type { LearningView } from "../../../contract/operations/learning.ts";
import { describeLearningScope, LEARNING_SCOPES } from "../../../core/learning/learning-selection.ts";
import { sendCommand } from "../../api/send-command.ts";
import { Badge } from "../../ui/badge.tsx";
import { IconButton } from "../../ui/controls/button.tsx";
import { Picker } from "../../ui/controls/picker.tsx";
import { InlineTextForm } from "../../ui/forms/inline-text-form.tsx";
import { showToast } from "../../ui/overlays/toast.tsx";
import { MessageText } from "../../ui/text/message-text.tsx";
import { RelativeTime } from "../../ui/text/time.tsx";
import { TaskLinks } from "./task-links.tsx";

async function retireLearning(name: string): Promise<void> {
  if (await sendCommand("learning.retire", { name }))
    showToast("Retired. No more runs are given it.", {
      label: "Undo",
      run: () => sendCommand("learning.restore", { name }),
    });
}

export function LearningRow({ learning, className }: { learning: LearningView; className?: string }) {
  const { name, text, pinned, retired, sources, at } = learning;
  const [isEditing, setEditing] = useState(false);
  const scopeOptions = LEARNING_SCOPES.filter((scope) => learning[scope]).map((scope) => ({
    value: scope,
    label: describeLearningScope({ ...learning, scope }),
  }));

  return (
    <fieldset aria-label={`Learning ${name}`} className={clsx("min-w-0 grid grid-cols-1 gap-1", className)}>
      {isEditing ? (
        <InlineTextForm
          label="Learning"
          submitLabel="Save"
          initialText={text}
          draftKey={`learning ${name}`}
          onSave={(newText) => sendCommand("learning.edit", { name, text: newText })}
          onClose={() => setEditing(false)}
        />
      ) : (
        <>
          <p className={clsx("line-clamp-8", retired && "text-faint")}>
            <MessageText text={text} />
          </p>
          <div className="flex flex-wrap items-center gap-x-2 text-faint text-xs">
            <span className="-ml-2.5 flex min-w-0">
              <Picker
                label="Scope"
                variant="ghost"
                options={scopeOptions}
                value={learning.scope}
                onChange={(scope) => sendCommand("learning.edit", { name, scope })}
              />
            </span>
            {sources.length > 0 && (
              <span>
                From <TaskLinks ids={sources} />
              </span>
            )}
            {at && !Number.isNaN(Date.parse(at)) && <RelativeTime at={at} timeStyle="ago" />}
            {retired ? <Badge>Retired</Badge> : pinned && <Badge icon={Pin}>Pinned</Badge>}
            <span className="-mr-1.5 ml-auto flex">
              <IconButton icon={Pencil} label="Edit" onPress={() => setEditing(true)} />
              {!retired && (
                <IconButton
                  icon={pinned ? PinOff : Pin}
                  label={pinned ? "Unpin" : "Pin"}
                  onPress={() => sendCommand(pinned ? "learning.unpin" : "learning.pin", { name })}
                />
              )}
              <IconButton
                icon={retired ? ArchiveRestore : Archive}
                label={retired ? "Restore" : "Retire"}
                onPress={() => (retired ? sendCommand("learning.restore", { name }) : retireLearning(name))}
              />
            </span>
          </div>
        </>
      )}
    </fieldset>
  );
}
