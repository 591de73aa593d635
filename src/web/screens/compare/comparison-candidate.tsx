import { Check, Play, Trophy } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Comparison } from "../../../contract/views/merge.ts";
import { isOpenStatus } from "../../../core/task/vocabulary.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { sendCommand } from "../../api/send-command.ts";
import { getReviewHref } from "../../navigation/review-route.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { startTask } from "../../task/actions/task-commands.ts";
import { CriteriaResults } from "../../task/criteria/criteria-results.tsx";
import { MergeBadges } from "../../task/indicators/merge-badges.tsx";
import { DiffStatLabel, ScriptedBadge, TaskStatePill } from "../../task/indicators/task-indicators.tsx";
import { formatShortUsage, getWaitReason } from "../../task/labels.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { Markdown } from "../../ui/text/markdown.tsx";

type ComparisonCandidate = Comparison["rivals"][number];

interface Props {
  candidate: ComparisonCandidate;
  comparison: Comparison;
}

async function keepCandidate({ candidate, comparison }: Props): Promise<void> {
  const otherCandidates = comparison.rivals.filter(
    ({ id, status }) => id !== candidate.id && isOpenStatus(status),
  );
  const isConfirmed = await requestConfirmation({
    title: `Keep the work of ${candidate.agent}?`,
    body: `${candidate.id} stays as it is, for you to review. These are cancelled, and their branches stay:`,
    items: otherCandidates.map(({ id, agent }) => `${id} by ${agent}`),
    confirmLabel: "Keep it",
  });
  if (isConfirmed) await sendCommand("compare.keep", { id: candidate.id });
}

function formatElapsedSeconds(seconds: number): string {
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

function CandidateMetric({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="min-w-0">
      <dt className="text-faint text-xs">{label}</dt>
      <dd className="truncate font-medium tabular-nums">
        {children || <span className="text-faint">None</span>}
      </dd>
    </div>
  );
}

export function CandidateHeader({ candidate, comparison }: Props) {
  const getTaskHref = useTaskHref();
  const { id, status, checks, usage, stat, seconds } = candidate;
  const isKept = comparison.kept === id;
  const hasOtherOpenCandidate = comparison.rivals.some(
    (otherCandidate) => otherCandidate.id !== id && isOpenStatus(otherCandidate.status),
  );
  return (
    <div className="grid grid-cols-1 content-start gap-3 px-4 py-3">
      <div className="flex min-h-7 flex-wrap items-center gap-x-2 gap-y-1">
        <h2 className="truncate font-semibold text-base">{candidate.agent}</h2>
        <Link href={getTaskHref(id)} className="link text-xs">
          {id}
        </Link>
        <TaskStatePill card={candidate} />
        {candidate.scripted && <ScriptedBadge />}
        {isKept && (
          <Badge icon={Trophy} tone="good">
            Kept
          </Badge>
        )}
        <MergeBadges card={{ ...candidate, comparison: null }} />
        <span className="ml-auto flex items-center gap-1.5">
          {status === "backlog" && (
            <Button icon={Play} onPress={() => startTask(candidate)}>
              Start
            </Button>
          )}
          {hasOtherOpenCandidate && status !== "cancelled" && stat && (
            <Button icon={Check} onPress={() => keepCandidate({ candidate, comparison })}>
              Keep this one
            </Button>
          )}
          {isKept && status === "review" && (
            <Link href={getReviewHref(id)} className="link">
              Review it
            </Link>
          )}
        </span>
      </div>
      <dl className="grid grid-cols-4 gap-2">
        <CandidateMetric label="Checks">
          {checks && (
            <span className={checks.passed === checks.total ? "text-good" : "text-bad"}>
              {checks.passed}/{checks.total} pass
            </span>
          )}
        </CandidateMetric>
        <CandidateMetric label="Cost">
          {usage ? formatShortUsage(usage) : <span className="text-faint">Unknown</span>}
        </CandidateMetric>
        <CandidateMetric label="Time">
          {stat && !candidate.run ? (
            formatElapsedSeconds(seconds)
          ) : (
            <span className="text-faint">Not yet</span>
          )}
        </CandidateMetric>
        <CandidateMetric label={stat ? pluralize(stat.files, "file") : "Changes"}>
          {stat && <DiffStatLabel stat={stat} />}
        </CandidateMetric>
      </dl>
    </div>
  );
}

export function CandidateResult({ candidate }: { candidate: ComparisonCandidate }) {
  const getTaskHref = useTaskHref();
  const activityText = candidate.column === "working" && (getWaitReason(candidate) ?? candidate.activity);
  return (
    <section
      aria-label={`Result of ${candidate.id}`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className="grid grid-cols-1 content-start gap-2.5 overflow-y-auto border-t px-4 py-3 -outline-offset-2 max-h-[30vh]"
    >
      {activityText && <p className="truncate text-soft">{activityText}</p>}
      {candidate.column === "needs-you" && (
        <Link href={getTaskHref(candidate.id)} className="font-medium text-needs underline">
          It needs you{candidate.attention && `: ${candidate.attention}`}
        </Link>
      )}
      {candidate.summary && <Markdown text={candidate.summary} />}
      <CriteriaResults task={candidate} />
    </section>
  );
}
