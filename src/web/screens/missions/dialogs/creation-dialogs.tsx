import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { useCommandSender } from "../../../api/send-command.ts";
import { getDocumentHref, getMissionHref } from "../../../navigation/mission-routes.ts";
import { useDefaultProperties } from "../../../task/properties/default-properties.ts";
import { DependencyPicker } from "../../../task/properties/dependency-picker.tsx";
import {
  AgentPicker,
  PriorityPicker,
  ProjectPicker,
  type TaskProperties,
} from "../../../task/properties/property-controls.tsx";
import { SegmentedControl } from "../../../ui/controls/segmented-control.tsx";
import { useTextDraft } from "../../../ui/forms/drafts.ts";
import { TextArea, TextField } from "../../../ui/forms/field.tsx";
import { FormDialog } from "../../../ui/overlays/form-dialog.tsx";
import { showToast } from "../../../ui/overlays/toast.tsx";
import { closeMissionDialog } from "../mission-commands.ts";

function usePropertyControls() {
  const [selectedProperties, setSelectedProperties] = useState<Partial<TaskProperties>>({});
  const values = useDefaultProperties(selectedProperties);
  return {
    selectedProperties,
    controlProps: {
      values,
      onChange: (changes: Partial<TaskProperties>) =>
        setSelectedProperties({ ...selectedProperties, ...changes }),
    },
  };
}

/**
 * Converts `text` to a lowercase, hyphenated name. A trailing hyphen is preserved, because this runs on every
 * keystroke.
 */
export function normalizeMissionName(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\s_-]+/g, "-")
    .replace(/^-/, "");
}

export function NewMissionDialog() {
  const [name, setName] = useTextDraft("mission name");
  const [prompt, setPrompt] = useTextDraft("mission description");
  const { selectedProperties, controlProps } = usePropertyControls();
  const sender = useCommandSender();

  async function createMission() {
    const input = {
      ...selectedProperties,
      project: controlProps.values.project,
      name: name.replace(/-$/, ""),
      prompt,
    };
    const mission = await sender.send("mission.add", input);
    if (!mission) return;
    setName("");
    setPrompt("");
    navigate(getMissionHref(mission.name));
    return mission;
  }

  return (
    <FormDialog
      title="New mission"
      submitLabel="Create mission"
      isReady={Boolean(name && prompt.trim())}
      sender={sender}
      onClose={closeMissionDialog}
      onSubmit={createMission}
    >
      <TextField
        label="Name"
        hint="Lowercase words joined by hyphens. It names the mission's folder."
        placeholder="faster-checkout"
        autoFocus
        maxLength={60}
        spellCheck={false}
        value={name}
        onChange={(text) => setName(normalizeMissionName(text))}
      />
      <TextField
        label="Description"
        placeholder="What should be true when it is done?"
        value={prompt}
        onChange={setPrompt}
      />
      <div className="flex flex-wrap gap-1.5">
        <PriorityPicker {...controlProps} />
        <ProjectPicker {...controlProps} />
        <DependencyPicker {...controlProps} placeholder="Needs" />
      </div>
    </FormDialog>
  );
}

const INITIAL_STATUS_LABELS = { backlog: "Backlog", queued: "Start", active: "Mine", done: "Done" };

export function NewOperationDialog({ name }: { name: string }) {
  const [title, setTitle] = useTextDraft(`${name} operation name`);
  const [brief, setBrief] = useTextDraft(`${name} operation brief`);
  const [status, setStatus] = useState<keyof typeof INITIAL_STATUS_LABELS>("backlog");
  const { selectedProperties, controlProps } = usePropertyControls();
  const sender = useCommandSender();

  async function createOperation() {
    const operation = await sender.send("mission.operation", {
      ...selectedProperties,
      name,
      title,
      prompt: brief.trim() || title,
      status,
    });
    if (!operation) return;
    setTitle("");
    setBrief("");
    showToast(`Added ${operation.id} to ${name}.`);
    return operation;
  }

  return (
    <FormDialog
      title={`New operation in ${name}`}
      submitLabel="Add operation"
      isReady={title.trim() !== ""}
      sender={sender}
      onClose={closeMissionDialog}
      onSubmit={createOperation}
    >
      <TextField label="Name" autoFocus value={title} onChange={setTitle} />
      <TextArea label="Brief" placeholder="What its agent is told" value={brief} onChange={setBrief} />
      <SegmentedControl
        label="Starting status"
        options={INITIAL_STATUS_LABELS}
        value={status}
        onChange={(selectedStatus) => setStatus(selectedStatus)}
      />
      <div className="flex flex-wrap gap-1.5">
        {status !== "active" && <AgentPicker {...controlProps} />}
        <PriorityPicker {...controlProps} />
        <DependencyPicker {...controlProps} placeholder="Needs" />
      </div>
    </FormDialog>
  );
}

export function NewDocumentDialog({ name }: { name: string }) {
  const [text, setText] = useState("");
  const sender = useCommandSender();

  async function createDocument() {
    const path = /\.\w+$/.test(text.trim()) ? text.trim() : `${text.trim()}.md`;
    // Empty `text` and `was` make this an empty edit, so an existing document at `path` is opened unchanged.
    if (!(await sender.send("mission.write", { name, path, text: "", was: "" }))) return;
    navigate(getDocumentHref(name, path));
    return path;
  }

  return (
    <FormDialog
      title={`New document in ${name}`}
      submitLabel="Create document"
      isReady={text.trim() !== ""}
      sender={sender}
      onClose={closeMissionDialog}
      onSubmit={createDocument}
    >
      <TextField
        label="Name"
        hint="Its path in `docs/`, such as `notes/api.md`."
        mono
        autoFocus
        value={text}
        onChange={setText}
      />
    </FormDialog>
  );
}
