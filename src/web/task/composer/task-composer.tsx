import clsx from "clsx";
import { ChevronDown, ChevronUp, NotebookPen } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { Button } from "../../ui/controls/button.tsx";
import { createDeferredComponent } from "../../ui/deferred-component.tsx";
import { isSubmitKey } from "../../ui/forms/field.tsx";
import { ShortcutKeys } from "../../ui/keyboard-shortcuts.tsx";
import { ErrorMessage } from "../../ui/text/message-text.tsx";
import { AttachButton, addValidFiles, createFileDropProps } from "../brief/attachments.tsx";
import { PromptField } from "../brief/prompt-field.tsx";
import { PropertyChips, type PropertyControlName, PropertyGrid } from "../properties/property-layouts.tsx";
import { CandidatePicker } from "./candidate-picker.tsx";
import { type ComposerDraft, useComposerDraft } from "./composer-draft.ts";
import { DuplicateTaskHints } from "./duplicate-task-hints.tsx";
import { useComposerSubmit } from "./use-composer-submit.ts";

const FullBriefForm = createDeferredComponent(
  async () => (await import("./full-brief-form.tsx")).FullBriefForm,
);

const PRIMARY_CONTROLS: PropertyControlName[] = ["project", "agent", "mode", "permission"];
const SECONDARY_CONTROLS: PropertyControlName[] = [
  ...(["base", "newBranch", "labels", "priority", "due", "estimate", "environment", "review"] as const),
  ...([
    "needs",
    "after",
    "maxCost",
    "maxTokens",
    "auditor",
    "draft",
    "model",
    "knowledge",
    "onePass",
    "requires",
  ] as const),
];
/** Properties for which the full brief has dedicated controls. */
const FULL_BRIEF_CONTROLS: PropertyControlName[] = ["mode", "review", "maxCost", "onePass", "draft"];
const CONTROLS_HIDDEN_FOR_SCHEDULES: PropertyControlName[] = [
  "newBranch",
  "due",
  "estimate",
  "needs",
  "after",
];
const CONTROLS_HIDDEN_FOR_COMPARISONS: PropertyControlName[] = ["agent", "model", "newBranch"];

function filterAvailableControls(
  names: PropertyControlName[],
  { brief, isScheduled, isCompared }: ComposerDraft,
): PropertyControlName[] {
  const hiddenControls = [
    brief.isFull && FULL_BRIEF_CONTROLS,
    isScheduled && CONTROLS_HIDDEN_FOR_SCHEDULES,
    isCompared && CONTROLS_HIDDEN_FOR_COMPARISONS,
  ].flat();
  return names.filter((name) => !hiddenControls.includes(name));
}

function hasSecondaryValue(draft: ComposerDraft): boolean {
  const hasTitle = draft.title !== "" && !draft.brief.isFull;
  return (
    hasTitle ||
    filterAvailableControls(SECONDARY_CONTROLS, draft).some(
      (name) => (draft.selectedProperties[name] ?? null) !== null,
    )
  );
}

/**
 * Form that creates a task from a single prompt field. `onDone` is called after a successful submit, or when the user
 * follows a link out of the form.
 */
export function TaskComposer({ onDone }: { onDone(): void }) {
  const draft = useComposerDraft();
  const { text, title, files, values, controls, isScheduled, isCompared } = draft;
  const { isFull } = draft.brief;
  const [isExpanded, setExpanded] = useState(() => hasSecondaryValue(draft));
  const { submit, isReady, error } = useComposerSubmit(draft, onDone);
  const attachFiles = (newFiles: File[]) => draft.setFiles(addValidFiles(files, newFiles));

  /** In a full brief, Enter inserts a newline, so submitting requires a modifier key. */
  function handleSubmitKey(event: KeyboardEvent) {
    const isInside = event.currentTarget.contains(event.target as Node);
    if (!isFull || !isInside || !isSubmitKey(event) || !(event.metaKey || event.ctrlKey || event.altKey))
      return;
    event.preventDefault();
    event.stopPropagation();
    void submit(!event.altKey);
  }

  const titleField = (
    <input
      aria-label="Title"
      placeholder="Title (optional)"
      value={title}
      onChange={(event) => draft.setTitle(event.target.value)}
      className="mb-2 w-full font-semibold text-base outline-none"
    />
  );
  const duplicates = <DuplicateTaskHints prompt={text} project={values.project} onNavigate={onDone} />;

  return (
    <div
      {...createFileDropProps(attachFiles)}
      data-roomy={isFull || undefined}
      onKeyDownCapture={handleSubmitKey}
    >
      {isFull ? (
        <FullBriefForm draft={draft} title={titleField} duplicates={duplicates} />
      ) : (
        <div className="px-4 pt-4">
          {isExpanded && titleField}
          <PromptField
            autoFocus
            label="What should be done?"
            placeholder="What should be done?"
            className="min-h-20 text-base"
            text={text}
            files={files}
            onTextChange={draft.setText}
            onFilesChange={draft.setFiles}
            onSubmit={(event) => submit(!event.altKey)}
          />
          {duplicates}
        </div>
      )}
      <div className={clsx("flex flex-wrap items-center gap-1.5 px-4 py-3", isFull && "border-t")}>
        <PropertyChips {...controls} names={filterAvailableControls(PRIMARY_CONTROLS, draft)} />
        {!isScheduled && (isExpanded || isFull || isCompared) && <CandidatePicker />}
        <Button
          variant="ghost"
          className="font-normal"
          icon={isExpanded ? ChevronUp : ChevronDown}
          aria-expanded={isExpanded}
          onPress={() => setExpanded(!isExpanded)}
        >
          More
        </Button>
      </div>
      {isExpanded && (
        <div className="border-t px-4 py-3">
          <PropertyGrid {...controls} names={filterAvailableControls(SECONDARY_CONTROLS, draft)} />
        </div>
      )}
      <div
        className={clsx(
          "flex flex-wrap items-center gap-2 border-t p-2.5",
          isFull && "sticky -bottom-3 rounded-b-xl bg-raised",
        )}
      >
        <div className="w-full px-1.5 empty:hidden">
          <ErrorMessage text={error} />
        </div>
        <AttachButton onAdd={attachFiles} />
        <Button
          variant="ghost"
          className="font-normal max-sm:px-1.5"
          icon={NotebookPen}
          aria-expanded={isFull}
          onPress={() => (isFull ? draft.setBrief({ isFull: false }) : draft.expandBrief())}
        >
          Full brief
        </Button>
        <div className="ml-auto flex gap-2">
          <Button size="large" isDisabled={!isReady} onPress={() => submit(false)}>
            {isFull ? "Save as draft" : "Create"} <ShortcutKeys keys="Alt ↵" hint />
          </Button>
          <Button size="large" variant="primary" isDisabled={!isReady} onPress={() => submit(true)}>
            {isScheduled ? "Schedule" : "Start"} <ShortcutKeys keys={isFull ? "Mod ↵" : "↵"} hint />
          </Button>
        </div>
      </div>
    </div>
  );
}
