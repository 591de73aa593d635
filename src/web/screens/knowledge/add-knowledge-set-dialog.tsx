import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { useCommandSender } from "../../api/send-command.ts";
import { getKnowledgeSetHref } from "../../navigation/knowledge-hrefs.ts";
import { Button } from "../../ui/controls/button.tsx";
import { TextField } from "../../ui/forms/field.tsx";
import { Dialog, DialogActions } from "../../ui/overlays/dialog.tsx";
import { ErrorMessage } from "../../ui/text/message-text.tsx";

export function AddKnowledgeSetDialog({ onClose }: { onClose(): void }) {
  const [name, setName] = useState("");
  const [path, setPath] = useState("");
  const { send, pending, error } = useCommandSender();
  return (
    <Dialog title="Add a knowledge set" onClose={onClose}>
      <form
        className="grid gap-3"
        onSubmit={async (event) => {
          event.preventDefault();
          const knowledgeSet = await send("knowledge.add", {
            name: name.trim(),
            path: path.trim() || undefined,
          });
          if (!knowledgeSet) return;
          onClose();
          navigate(getKnowledgeSetHref(knowledgeSet.name));
        }}
      >
        <TextField label="Name" autoFocus required value={name} onChange={setName} />
        <TextField
          label="Folder"
          mono
          placeholder="~/Documents/Vault"
          hint="A folder of Markdown notes, such as an Obsidian vault. It is read and never changed. Leave it empty to begin a set in your home."
          value={path}
          onChange={setPath}
        />
        <ErrorMessage text={error} />
        <DialogActions onCancel={onClose}>
          <Button type="submit" size="large" variant="primary" isPending={pending !== null}>
            Add
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
