import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import type { FiringView } from "../../../contract/views/schedules.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { createQueryOptions } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { getTaskHref } from "../../navigation/task-route.ts";
import { TaskStatePill } from "../../task/indicators/task-indicators.tsx";
import { Badge, type Tone } from "../../ui/badge.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { Pagination } from "../../ui/lists/pagination.tsx";
import { CodeBlock, Disclosure } from "../../ui/text/code-block.tsx";
import { formatTimestamp } from "../../ui/text/time.tsx";

const FIRING_PAGE_SIZE = 20;

const OUTCOME_BADGES: Record<FiringView["outcome"], [string, Tone]> = {
  enabled: ["Enabled", "neutral"],
  rescheduled: ["Rescheduled", "neutral"],
  disabled: ["Disabled", "neutral"],
  started: ["Started", "neutral"],
  running: ["Running", "working"],
  succeeded: ["Succeeded", "good"],
  interrupted: ["Interrupted", "bad"],
  failed: ["Failed", "bad"],
  skipped: ["Skipped", "neutral"],
  missed: ["Missed", "neutral"],
};

function describeFiring({ outcome, slot, count = 1, detail }: FiringView): string | undefined {
  if (outcome === "missed") return `${pluralize(count, "firing")}, while the server was not running`;
  if (outcome === "skipped") return detail;
  if (outcome === "interrupted") return "The server stopped while it ran";
  return slot === null && !["enabled", "rescheduled", "disabled"].includes(outcome)
    ? "Run by hand"
    : undefined;
}

function FiringRow({ firing }: { firing: FiringView }) {
  const { at, outcome, task, state, detail } = firing;
  const [label, tone] = OUTCOME_BADGES[outcome];
  return (
    <li className="grid grid-cols-1 gap-1 px-4 py-2.5">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <Badge tone={tone}>{label}</Badge>
        {task && state && (
          <>
            <Link href={getTaskHref(task)} className="link">
              {task}
            </Link>
            <TaskStatePill card={{ state }} />
          </>
        )}
        {task && !state && <span className="text-faint">{task}, since deleted</span>}
        <span className="text-faint text-xs">{describeFiring(firing)}</span>
        <time dateTime={at} className="ml-auto text-faint text-xs tabular-nums">
          {formatTimestamp(at, true)}
        </time>
      </div>
      {detail && outcome !== "skipped" && (
        <Disclosure
          className="text-xs"
          summary={outcome === "failed" ? "Error" : "Output"}
          defaultOpen={outcome === "failed"}
        >
          <CodeBlock>{detail}</CodeBlock>
        </Disclosure>
      )}
    </li>
  );
}

export function ScheduleHistory({ name }: { name: string }) {
  const [offset, setOffset] = useState(0);
  const history = useQuery({
    ...createQueryOptions("schedule.history", { name, offset, limit: FIRING_PAGE_SIZE }),
    placeholderData: keepPreviousData,
  });
  const total = history.data?.total ?? 0;
  return (
    <PageSection
      title="History"
      action={<Pagination offset={offset} size={FIRING_PAGE_SIZE} total={total} onChange={setOffset} />}
    >
      <QueryBoundary query={history}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="px-4 py-3 text-faint">It has not fired yet.</p>
          ) : (
            <ol className="divide-y">
              {items.map((firing, index) => (
                <FiringRow key={total - offset - index} firing={firing} />
              ))}
            </ol>
          )
        }
      </QueryBoundary>
    </PageSection>
  );
}
