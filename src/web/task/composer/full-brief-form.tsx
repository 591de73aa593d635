import type { ReactNode } from "react";
import { BRIEF_HEADINGS } from "../../../core/task/brief.ts";
import { TextArea } from "../../ui/forms/field.tsx";
import { PromptField } from "../brief/prompt-field.tsx";
import { CriteriaEditor } from "../criteria/criteria-editor.tsx";
import { BriefControls, SchedulingFields } from "./brief-controls.tsx";
import { BriefPreview } from "./brief-preview.tsx";
import type { ComposerDraft } from "./composer-draft.ts";

interface Props {
  draft: ComposerDraft;
  title: ReactNode;
  duplicates: ReactNode;
}

/** Two-column form with the brief's fields on the left, and its controls and preview on the right. */
export function FullBriefForm({ draft, title, duplicates }: Props) {
  const { brief, setBrief } = draft;
  return (
    <div className="@container">
      <div className="grid @3xl:grid-cols-[minmax(0,1fr)_23rem] grid-cols-1">
        <div className="grid grid-cols-1 content-start gap-4 p-4">
          <div>
            {title}
            <p aria-hidden className="mb-1.5 font-medium">
              {BRIEF_HEADINGS.goal}
            </p>
            <PromptField
              autoFocus
              label={BRIEF_HEADINGS.goal}
              placeholder="What should be done, and why?"
              className="input min-h-22 py-1.5 focus-visible:outline-solid"
              text={draft.text}
              files={draft.files}
              onTextChange={draft.setText}
              onFilesChange={draft.setFiles}
            />
            {duplicates}
          </div>
          <TextArea
            label={BRIEF_HEADINGS.good}
            placeholder="How would you tell a fine result from a passable one?"
            value={brief.good}
            onChange={(good) => setBrief({ good })}
          />
          <fieldset className="grid min-w-0 grid-cols-1 gap-1.5">
            <legend className="mb-1.5 font-medium">Done when</legend>
            <CriteriaEditor
              draftKey="composer"
              criteria={brief.criteria}
              onSave={async (criteria) => {
                setBrief({ criteria });
                return true;
              }}
            />
          </fieldset>
          <TextArea
            label={BRIEF_HEADINGS.constraints}
            placeholder="What must it keep to, or leave alone?"
            value={brief.constraints}
            onChange={(constraints) => setBrief({ constraints })}
          />
          <SchedulingFields draft={draft} />
        </div>
        <div className="grid grid-cols-1 content-start gap-4 @3xl:border-l @max-3xl:border-t p-4">
          <BriefControls draft={draft} />
          <BriefPreview draft={draft} />
        </div>
      </div>
    </div>
  );
}
