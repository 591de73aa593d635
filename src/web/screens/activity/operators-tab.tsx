import { Link } from "wouter";
import type { AgentStats } from "../../../contract/operations/activity.ts";
import { useFreshLiveApi } from "../../api/list-queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { useTaskHref } from "../../navigation/task-route.ts";
import { INDEX_TIMEOUT_SECONDS, IndexingNotice } from "../../shared/search/indexing-notice.tsx";
import { Badge, formatCount } from "../../ui/badge.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { EmptySectionMessage } from "../../ui/lists/empty-section-message.tsx";
import { RelativeTime } from "../../ui/text/time.tsx";
import { formatShortSpend, PeriodPicker, usePeriodDays } from "./period-picker.tsx";

function OperatorRow({ operator }: { operator: AgentStats }) {
  const { agent, running, runs, failed, done, score, spend, lastOutput } = operator;
  const getTaskHref = useTaskHref();
  const metrics = {
    Runs: formatCount(runs),
    Failed: formatCount(failed),
    Done: formatCount(done),
    Score: score?.toFixed(1) ?? "None",
    Spent: formatShortSpend(spend),
  };
  return (
    <article aria-label={agent} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
      <div className="min-w-48 flex-1">
        <p className="flex items-center gap-2">
          <Link
            href={`/agents/${encodeURIComponent(agent)}`}
            data-row={agent}
            className="truncate font-medium hover:underline"
          >
            {agent}
          </Link>
          {running > 0 && <Badge tone="working">{running} running</Badge>}
        </p>
        {lastOutput ? (
          <p className="flex items-baseline gap-2 text-faint text-xs">
            <Link href={getTaskHref(lastOutput.task)} className="truncate py-1 hover:underline">
              Last output: {lastOutput.title}
            </Link>
            <RelativeTime at={lastOutput.at} timeStyle="ago" />
          </p>
        ) : (
          <p className="py-1 text-faint text-xs">No output in these days</p>
        )}
      </div>
      <dl className="grid w-80 grid-cols-[repeat(4,1fr)_2fr] gap-2 tabular-nums">
        {Object.entries(metrics).map(([label, value]) => (
          <div key={label}>
            <dt className="text-faint text-xs">{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </article>
  );
}

export function OperatorsTab() {
  const operatorsQuery = useFreshLiveApi("activity.operators", {
    days: usePeriodDays(),
    wait: INDEX_TIMEOUT_SECONDS,
  });
  return (
    <>
      <IndexingNotice result={operatorsQuery.data} />
      <PageSection title="Operators" action={<PeriodPicker />}>
        <QueryBoundary query={operatorsQuery}>
          {({ items }) =>
            items.length === 0 ? (
              <EmptySectionMessage>No agent ran in these days.</EmptySectionMessage>
            ) : (
              items.map((operator) => <OperatorRow key={operator.agent} operator={operator} />)
            )
          }
        </QueryBoundary>
      </PageSection>
    </>
  );
}
