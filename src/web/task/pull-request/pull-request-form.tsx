import { useState } from "react";
import type { PullView } from "../../../contract/views/pull-requests.ts";
import { useCommandSender } from "../../api/send-command.ts";
import { Switch, TextField } from "../../ui/forms/field.tsx";
import { DialogForm } from "../../ui/overlays/dialog-form.tsx";
import { Disclosure } from "../../ui/text/code-block.tsx";
import { Markdown } from "../../ui/text/markdown.tsx";

interface Props {
  id: string;
  preview: NonNullable<PullView["preview"]>;
  onCancel(): void;
}

export function PullRequestForm({ id, preview, onCancel }: Props) {
  const [title, setTitle] = useState(preview.title);
  const [base, setBase] = useState(preview.base);
  const [repository, setRepository] = useState(preview.repository);
  const [draft, setDraft] = useState(false);
  const { send, pending, error } = useCommandSender();
  return (
    <DialogForm
      submitLabel="Push and open"
      isPending={pending !== null}
      error={error}
      onCancel={onCancel}
      onSubmit={() => send("pull.open", { id, title, base, repository, draft })}
    >
      <TextField autoFocus label="Title" value={title} onChange={setTitle} />
      <div className="grid gap-3 sm:grid-cols-2">
        <TextField mono label="Repository" value={repository} onChange={setRepository} />
        <TextField mono label="Into branch" value={base} onChange={setBase} />
      </div>
      <Disclosure summary="Description" defaultOpen>
        <div className="rounded-md border bg-well px-3 py-2">
          <Markdown text={preview.body} />
        </div>
      </Disclosure>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="wrap-anywhere text-faint text-xs">
          Pushes <code>{preview.branch}</code> with your own git credentials.
        </p>
        <Switch label="Draft" isOn={draft} onChange={setDraft} />
      </div>
    </DialogForm>
  );
}
