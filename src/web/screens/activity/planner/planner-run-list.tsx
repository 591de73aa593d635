import { useState } from "react";
import { Link } from "wouter";
import type { PlannerRun } from "../../../../contract/views/planner.ts";
import { useLiveList } from "../../../api/list-queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { useTaskHref } from "../../../navigation/task-route.ts";
import { SummaryRowList } from "../../../shared/summary-rows.tsx";
import { TaskStatePill } from "../../../task/indicators/task-indicators.tsx";
import { capitalizeText } from "../../../task/labels.ts";
import { Badge } from "../../../ui/badge.tsx";
import { PageSection } from "../../../ui/layout/page-section.tsx";
import { formatTimestamp } from "../../../ui/text/time.tsx";

const PROPOSED_ACTION_LABELS = {
  created: "Proposed",
  updated: "Change proposed",
  dispatched: "Start proposed",
};

function PlannerRunRow({ run: { task, at, agent, state, summary, actions } }: { run: PlannerRun }) {
  const getHref = useTaskHref();
  return (
    <li aria-label={`Run ${task}`} className="grid grid-cols-1 gap-1.5 px-4 py-3">
      <div className="flex items-center gap-2">
        <Link href={getHref(task)} className="font-medium hover:underline">
          {formatTimestamp(at)}
        </Link>
        <span className="flex-1 truncate text-faint text-xs">
          {[task, agent, state === "done" && actions.length === 0 && "Changed nothing"]
            .filter(Boolean)
            .join(" · ")}
        </span>
        <TaskStatePill card={{ state }} />
      </div>
      {summary && <p className="wrap-anywhere line-clamp-3 text-soft">{summary}</p>}
      {[...Map.groupBy(actions, (action) => action.task)].map(([id, steps]) => {
        const lastStep = steps.at(-1);
        return (
          <div key={id} className="flex flex-wrap items-center gap-x-2 gap-y-1">
            {steps.map(({ kind, proposed }, index) => (
              <Badge key={index}>{proposed ? PROPOSED_ACTION_LABELS[kind] : capitalizeText(kind)}</Badge>
            ))}
            <Link href={getHref(id)} className="min-w-0 flex-1 basis-40 truncate hover:underline">
              <span className="text-faint">{id}</span> {lastStep?.title}
            </Link>
            {lastStep?.state ? (
              <TaskStatePill card={{ state: lastStep.state }} />
            ) : (
              <span className="text-faint text-xs">Deleted</span>
            )}
          </div>
        );
      })}
    </li>
  );
}

export function PlannerRunList({ project }: { project: string }) {
  const [limit, setLimit] = useState(5);
  return (
    <PageSection title="Recent runs">
      <QueryBoundary query={useLiveList("planner.runs", { project, limit })}>
        {(page) => (
          <SummaryRowList
            page={page}
            emptyMessage="It has not run yet."
            showMore={() => setLimit(limit + 20)}
          >
            {(run) => <PlannerRunRow key={run.task} run={run} />}
          </SummaryRowList>
        )}
      </QueryBoundary>
    </PageSection>
  );
}
