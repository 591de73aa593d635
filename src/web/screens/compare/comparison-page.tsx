import clsx from "clsx";
import { GitCompareArrows } from "lucide-react";
import { useLocation } from "wouter";
import type { Comparison } from "../../../contract/views/merge.ts";
import { useLiveApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { setActiveOverlay } from "../../navigation/overlay-store.ts";
import { PageTitle } from "../../shared/page-layout.tsx";
import { DiffView } from "../../task/diff/diff-view.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { CandidateHeader, CandidateResult } from "./comparison-candidate.tsx";

function ComparisonGrid({ comparison }: { comparison: Comparison }) {
  const { title, rivals: candidates, kept: keptTaskId } = comparison;
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div className="flex flex-wrap items-baseline gap-x-3 border-b px-4 py-2.5">
        <h1 className="wrap-anywhere line-clamp-2 font-semibold text-base">{title}</h1>
        <p className="text-faint text-xs">
          {keptTaskId
            ? `You kept ${keptTaskId}. The other branches stay.`
            : "One brief, a branch for each agent. Keep one."}
        </p>
      </div>
      {/* Subgrids align the metrics, results and diffs of all candidates. */}
      <div className="relative grid min-h-0 flex-1 auto-cols-[minmax(20rem,1fr)] overflow-auto max-md:block md:grid-flow-col md:grid-rows-[auto_auto_minmax(16rem,1fr)]">
        {candidates.map((candidate, index) => (
          <article
            key={candidate.id}
            aria-label={`${candidate.id} by ${candidate.agent}`}
            className={clsx(
              "row-span-3 grid min-w-0 grid-cols-1 md:grid-rows-subgrid",
              index > 0 && "max-md:border-t-4 md:border-l",
            )}
          >
            <CandidateHeader candidate={candidate} comparison={comparison} />
            <CandidateResult candidate={candidate} />
            <div className="flex min-h-0 flex-col border-t max-md:h-64">
              <DiffView task={candidate} />
            </div>
          </article>
        ))}
      </div>
    </div>
  );
}

export function ComparisonPage() {
  const [, taskNumber] = /^\/compare\/([1-9]\d*)/.exec(useLocation()[0]) ?? [];
  const comparisonQuery = useLiveApi("compare.show", { id: `T-${taskNumber}` }, taskNumber !== undefined);
  return (
    <>
      <PageTitle title="Compare" />
      {!comparisonQuery.data && <h1 className="sr-only">Compare</h1>}
      {taskNumber ? (
        <QueryBoundary query={comparisonQuery}>
          {(data) => <ComparisonGrid comparison={data} />}
        </QueryBoundary>
      ) : (
        <EmptyState
          icon={GitCompareArrows}
          title="Compare agents"
          text="Write a task, and choose two or three agents under Compare. Their checks, cost and diffs show here side by side."
        >
          <Button variant="primary" onPress={() => setActiveOverlay("composer")}>
            New task
          </Button>
        </EmptyState>
      )}
    </>
  );
}
