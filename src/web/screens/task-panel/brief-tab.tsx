import { Link } from "wouter";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { formatCriterion } from "../../../core/task/criteria.ts";
import { isInProgressStatus } from "../../../core/task/vocabulary.ts";
import { sendCommand } from "../../api/send-command.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { editTask, type TaskChanges } from "../../task/actions/task-commands.ts";
import { AttachmentList } from "../../task/brief/attachment-list.tsx";
import { AttachButton, addValidFiles, readUploads } from "../../task/brief/attachments.tsx";
import { CriteriaEditor } from "../../task/criteria/criteria-editor.tsx";
import { SOURCE_LABELS } from "../../task/labels.ts";
import { PropertyGrid } from "../../task/properties/property-layouts.tsx";
import { DependencyList } from "../../task/relations/dependency-list.tsx";
import { AutosaveTextArea } from "../../ui/forms/autosave-text-area.tsx";
import { TitledSection } from "../../ui/layout/titled-section.tsx";
import { CopyButton } from "../../ui/text/code-block.tsx";
import { formatDay } from "../../ui/text/time.tsx";
import { UsedNotesList } from "./used-notes-list.tsx";

function RelatedTasks({ title, ids }: { title: string; ids: string[] }) {
  const getHref = useTaskHref();
  if (ids.length === 0) return null;
  return (
    <TitledSection title={title}>
      <p className="flex flex-wrap gap-3">
        {ids.map((id) => (
          <Link key={id} href={getHref(id)} className="link">
            {id}
          </Link>
        ))}
      </p>
    </TitledSection>
  );
}

export function BriefTab({ task }: { task: TaskView }) {
  const controlProps = {
    values: task,
    readOnlyFields: task.fixed,
    onChange: (changes: TaskChanges) => editTask(task, changes),
  };

  async function attachFiles(files: File[]) {
    const attachments = await readUploads(addValidFiles([], files, task.attachments));
    if (attachments?.length) await sendCommand("task.attach", { id: task.id, attachments });
  }

  return (
    <div className="relative grid min-h-0 flex-1 grid-cols-1 content-start gap-5 overflow-y-auto px-5 py-4">
      <AutosaveTextArea
        mergesConflicts
        draftKey={`${task.id} brief`}
        saved={task.prompt}
        onSave={(prompt, promptWas) => editTask(task, { prompt, promptWas })}
        label="Brief"
        readOnly={task.fixed.includes("prompt")}
        hint={
          isInProgressStatus(task.status)
            ? "An edit is recorded, and reaches the agent on its next turn."
            : undefined
        }
      />
      <TitledSection title="Done when">
        <CriteriaEditor
          draftKey={task.id}
          criteria={task.criteria}
          isFixed={task.fixed.includes("criteria")}
          onSave={async (next) => (await editTask(task, { criteria: next.map(formatCriterion) })) !== null}
        />
      </TitledSection>
      <TitledSection title="Dependencies">
        <PropertyGrid names={["needs", "after"]} {...controlProps} />
        <DependencyList task={task} />
      </TitledSection>
      <TitledSection title="Properties">
        <PropertyGrid
          names={[
            "project",
            "agent",
            "base",
            "newBranch",
            "mode",
            "permission",
            "labels",
            "priority",
            "due",
            "estimate",
            "environment",
            "review",
            "maxCost",
            "maxTokens",
            "auditor",
            "draft",
            "onePass",
            "model",
            "knowledge",
            "requires",
          ]}
          {...controlProps}
        />
      </TitledSection>
      {task.knowledge && (
        <TitledSection title="Notes used">
          <UsedNotesList task={task} />
        </TitledSection>
      )}
      <RelatedTasks title="Part of" ids={task.parent ? [task.parent] : []} />
      <TitledSection title="Attachments">
        <div className="flex items-center gap-2">
          <AttachmentList task={task} isEditable />
          {task.attachments.length === 0 && <span className="text-faint">Up to five images or PDFs</span>}
          <AttachButton onAdd={attachFiles} />
        </div>
      </TitledSection>
      <div className="border-t pt-3 text-faint text-xs">
        <p className="flex items-center gap-1">
          <code className="truncate">{task.file}</code>
          <CopyButton label="Copy the file's path" text={task.file} />
        </p>
        <p>
          Created {formatDay(new Date(task.createdAt))} · Source: {SOURCE_LABELS[task.source]}{" "}
          {task.schedule && (
            <Link href={`/schedules/${task.schedule}`} className="link">
              {task.schedule}
            </Link>
          )}
        </p>
      </div>
    </div>
  );
}
