import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { OperationOutput } from "../../../contract/index.ts";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { SCORE_DIMENSION_LABELS } from "../../../core/learning/learnings.ts";
import { SCORE_DIMENSIONS } from "../../../core/task/vocabulary.ts";
import { useApi } from "../../api/queries.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { FilePreview } from "../../task/files/file-preview.tsx";
import { getPreviewKind } from "../../task/files/file-types.ts";
import { DiffStatLabel, StatusPill } from "../../task/indicators/task-indicators.tsx";
import { Badge } from "../../ui/badge.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { RelativeTime } from "../../ui/text/time.tsx";

const MAX_FILE_COUNT = 6;
const MAX_IMAGE_COUNT = 3;

function EvidenceGroup({ title, children }: { title: ReactNode; children: ReactNode }) {
  return (
    <div className="grid grid-cols-1 gap-1.5 px-4 py-2.5">
      <p className="flex gap-2 text-faint text-xs">{title}</p>
      {children}
    </div>
  );
}

function ChangedFiles({ task }: { task: TaskView }) {
  const files = useApi("task.diff", { id: task.id }, Boolean(task.stat?.files)).data?.files ?? [];
  const getTaskHref = useTaskHref();
  if (files.length === 0) return null;
  const images = files.filter(({ path, status }) => status !== "deleted" && getPreviewKind(path) === "image");
  return (
    <EvidenceGroup title="Files">
      {files.slice(0, MAX_FILE_COUNT).map((file) => (
        <Link
          key={file.path}
          href={getTaskHref(task.id, "changes")}
          className="flex items-center justify-between gap-2 hover:underline"
        >
          <code className="truncate text-xs">{file.path}</code>
          {!file.binary && <DiffStatLabel stat={file} />}
        </Link>
      ))}
      {images.slice(0, MAX_IMAGE_COUNT).map(({ path }) => (
        <FilePreview key={path} source={{ id: task.id, path }} />
      ))}
      {files.length > MAX_FILE_COUNT && (
        <p className="text-faint text-xs">+{files.length - MAX_FILE_COUNT} more</p>
      )}
    </EvidenceGroup>
  );
}

/** Shows the scores, check results and changed files of the review that produced a learning. */
export function LearningEvidence({
  task,
  reviews,
}: {
  task: TaskView;
  reviews: OperationOutput<"task.learnings">["reviews"];
}) {
  const scoredReviews = reviews.filter(({ scores }) => Object.keys(scores).length > 0);
  if (scoredReviews.length + task.results.length === 0 && !task.stat?.files) return null;
  return (
    <PageSection title="Evidence">
      {scoredReviews.map(({ at, scores }) => (
        <EvidenceGroup
          key={at}
          title={
            <>
              Your scores <RelativeTime at={at} timeStyle="ago" />
            </>
          }
        >
          <div className="flex flex-wrap gap-1">
            {SCORE_DIMENSIONS.filter((key) => scores[key]).map((key) => (
              <Badge key={key}>
                {SCORE_DIMENSION_LABELS[key]} {scores[key]}
              </Badge>
            ))}
          </div>
        </EvidenceGroup>
      ))}
      {task.results.length > 0 && (
        <EvidenceGroup title="Checks">
          {task.results.map(({ command, passed }) => (
            <p key={command} className="flex items-center justify-between gap-2">
              <code className="truncate text-xs">{command}</code>
              <StatusPill
                label={passed ? "Passed" : "Failed"}
                icon={passed ? Check : X}
                tone={passed ? "good" : "bad"}
              />
            </p>
          ))}
        </EvidenceGroup>
      )}
      <ChangedFiles task={task} />
    </PageSection>
  );
}
