import { useState } from "react";
import { Link } from "wouter";
import type { FileChange } from "../../../contract/views/diffs.ts";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { getReviewHref } from "../../navigation/review-route.ts";
import { AttachmentList } from "../../task/brief/attachment-list.tsx";
import { BriefSections } from "../../task/brief/brief-sections.tsx";
import { CriteriaResults } from "../../task/criteria/criteria-results.tsx";
import { requestDiffLocation } from "../../task/diff/diff-location.ts";
import { ChangedFileLabel } from "../../task/diff/file-rows.tsx";
import { useTaskDiff } from "../../task/diff/use-task-diff.ts";
import { FilePreview } from "../../task/files/file-preview.tsx";
import { getPreviewKind } from "../../task/files/file-types.ts";
import { MergeBox } from "../../task/merge/merge-box.tsx";
import { ChildTaskChecklist } from "../../task/relations/child-task-checklist.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { ScrollableTabPanel } from "../../ui/layout/scrollable-tab-panel.tsx";
import { TitledSection } from "../../ui/layout/titled-section.tsx";
import { Disclosure } from "../../ui/text/code-block.tsx";
import { Markdown } from "../../ui/text/markdown.tsx";
import { PreviousReviewRound } from "./previous-review-round.tsx";

const EXPANDED_DOCUMENT_COUNT = 3;
const INITIAL_FILE_COUNT = 12;

function DeliveredFiles({ id, files }: { id: string; files: FileChange[] }) {
  const [limit, setLimit] = useState(INITIAL_FILE_COUNT);
  const isDocument = (file: FileChange) => file.status !== "deleted" && getPreviewKind(file.path) !== null;
  const getSortRank = (file: FileChange) => Number(getPreviewKind(file.path) === "image");
  const documents = files
    .filter(isDocument)
    .sort((first, second) => getSortRank(first) - getSortRank(second));
  const otherFiles = files.filter((file) => !isDocument(file));
  const remainingCount = Math.max(documents.length - limit, 0) + Math.max(otherFiles.length - limit, 0);
  if (files.length === 0) return <p className="text-faint">It changed no file.</p>;
  return (
    <>
      {otherFiles.length > 0 && (
        <ul className="card divide-y overflow-clip">
          {otherFiles.slice(0, limit).map((file) => (
            <li key={file.path}>
              <Link
                href={getReviewHref(id, "changes")}
                className="-outline-offset-2 flex items-center gap-2 px-3 py-1.5 hover:bg-wash"
                onClick={() => requestDiffLocation({ id, path: file.path })}
              >
                <ChangedFileLabel file={file} />
              </Link>
            </li>
          ))}
        </ul>
      )}
      {documents.slice(0, limit).map((file, index) => (
        <article key={file.path} aria-label={file.path} className="card overflow-clip">
          <Disclosure
            summary={<ChangedFileLabel file={file} />}
            defaultOpen={index < EXPANDED_DOCUMENT_COUNT}
            className="-outline-offset-2 rounded-none bg-well px-3 py-1.5"
          >
            <div className="grid grid-cols-1 px-4 pt-1.5 pb-3">
              <FilePreview source={{ id, path: file.path }} />
            </div>
          </Disclosure>
        </article>
      ))}
      {remainingCount > 0 && (
        <Button size="small" className="justify-self-start" onPress={() => setLimit(limit * 4)}>
          Show more ({pluralize(remainingCount, "file")} left)
        </Button>
      )}
    </>
  );
}

export function DeliveryTab({ task }: { task: TaskView }) {
  const diff = useTaskDiff(task.id);
  const hasEvidence =
    task.criteria.length + task.results.length > 0 || task.verified?.error || task.canVerify;
  const hasBriefDetails =
    ![task.title, ""].includes(task.prompt.trim()) ||
    task.attachments.length + task.given.learnings.length > 0;
  return (
    <ScrollableTabPanel label="Delivery">
      <TitledSection title="Summary">
        {task.summary ? (
          <Markdown text={task.summary} />
        ) : (
          <p className="text-faint">The agent gave no summary.</p>
        )}
      </TitledSection>
      <PreviousReviewRound task={task} />
      {hasEvidence && (
        <TitledSection title="Done when">
          <CriteriaResults task={task} />
        </TitledSection>
      )}
      <ChildTaskChecklist task={task} />
      {hasBriefDetails && (
        <TitledSection title="Brief">
          <div className="rounded-lg bg-well px-3.5 py-2.5">
            <BriefSections prompt={task.prompt} learnings={task.given.learnings} />
            <AttachmentList task={task} />
          </div>
        </TitledSection>
      )}

      <TitledSection title="Files">
        <QueryBoundary query={diff}>
          {({ files }) => <DeliveredFiles id={task.id} files={files} />}
        </QueryBoundary>
      </TitledSection>
      <MergeBox task={task} className="card px-3.5 py-2.5" />
    </ScrollableTabPanel>
  );
}
