import { Link } from "wouter";
import type { OperationOutput } from "../../../contract/index.ts";
import type { ActivityDay } from "../../../contract/operations/activity.ts";
import type { MissionCard } from "../../../contract/views/missions.ts";
import { formatMinutes } from "../../../core/text/format-minutes.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { useFreshLiveApi } from "../../api/list-queries.ts";
import { useStatus } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { getMissionHref } from "../../navigation/mission-routes.ts";
import { GoalsMeter, MissionStatePill } from "../../shared/missions/mission-indicators.tsx";
import { INDEX_TIMEOUT_SECONDS, IndexingNotice } from "../../shared/search/indexing-notice.tsx";
import { formatCount } from "../../ui/badge.tsx";
import { Chart } from "../../ui/chart.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { EmptySectionMessage } from "../../ui/lists/empty-section-message.tsx";
import { formatDay } from "../../ui/text/time.tsx";
import { OutputRows } from "./outputs/output-rows.tsx";
import { formatShortSpend, PeriodPicker, usePeriodDays } from "./period-picker.tsx";

type OverviewData = OperationOutput<"activity.overview">;

const COLUMN_TILES = [
  { column: "backlog", label: "Backlog", href: "/board?status=backlog" },
  { column: "working", label: "Working", href: "/live" },
  { column: "needs-you", label: "Needs you", href: "/inbox" },
  { column: "review", label: "In review", href: "/review" },
] as const;

function OpenTaskTiles({ columns }: Pick<OverviewData, "columns">) {
  // The "Needs you" count matches the inbox: all open asks, including reviews.
  const counts = { ...columns, "needs-you": useStatus()?.asks };
  return (
    <nav aria-label="Open work" className="grid @lg:grid-cols-4 grid-cols-2 gap-2">
      {COLUMN_TILES.map(({ column, label, href }) => (
        <Link key={column} href={href} className="card px-4 py-2.5 hover:border-edge">
          <span className="block text-faint text-xs">{label}</span>{" "}
          <span className="font-semibold text-xl tabular-nums">
            {counts[column]?.toLocaleString("en-US") ?? "…"}
          </span>
        </Link>
      ))}
    </nav>
  );
}

function TrendPlots({ days, total }: Pick<OverviewData, "days" | "total">) {
  const buildPoints = (getValue: (day: ActivityDay) => number | null) =>
    days.map((day) => ({ label: formatDay(new Date(`${day.day}T00:00`)), value: getValue(day) }));
  const hasNoPrices = total.spend.cost === null && total.spend.tokens > 0;
  return (
    <div className="grid @lg:grid-cols-2 grid-cols-1 gap-x-8 gap-y-5 p-4">
      <Chart
        title="Throughput"
        kind="bars"
        points={buildPoints(({ done }) => done)}
        summary={`${formatCount(total.done)} done`}
      />
      <Chart
        title={hasNoPrices ? "Spend, in tokens" : "Spend"}
        kind="bars"
        points={buildPoints(({ spend }) =>
          hasNoPrices ? spend.tokens : (spend.cost ?? (spend.tokens > 0 ? null : 0)),
        )}
        format={hasNoPrices ? formatCount : (cost) => `$${cost.toFixed(2)}`}
        summary={formatShortSpend(total.spend)}
      />
      <Chart
        title="Scores"
        kind="line"
        range={[1, 5]}
        points={buildPoints(({ score }) => score)}
        format={(score) => score.toFixed(1)}
        summary={total.score === null ? "None yet" : `${total.score.toFixed(1)} on average`}
      />
      <Chart
        title="Waiting on you"
        kind="bars"
        points={buildPoints(({ waitedMinutes }) => waitedMinutes)}
        range={[0, Math.max(10, ...days.map(({ waitedMinutes }) => waitedMinutes))]}
        format={formatMinutes}
        summary={`${formatMinutes(total.waitedMinutes)} in all`}
      />
    </div>
  );
}

function MissionGoalRow({ mission }: { mission: MissionCard }) {
  const { name, title, goals, progress } = mission;
  return (
    <Link
      href={getMissionHref(name)}
      data-row={mission.id}
      className="flex flex-wrap items-center gap-x-4 gap-y-1 px-4 py-2 -outline-offset-2 hover:bg-well"
    >
      <span className="min-w-40 flex-1">
        <span className="block truncate font-medium">{title}</span>
        <span className="text-faint text-xs">
          {progress.total > 0
            ? `${progress.statuses.done ?? 0} of ${pluralize(progress.total, "operation")} done`
            : "No operations yet"}
        </span>
      </span>
      <GoalsMeter goals={goals} />
      <MissionStatePill mission={mission} />
    </Link>
  );
}

export function OverviewTab() {
  const overviewQuery = useFreshLiveApi("activity.overview", {
    days: usePeriodDays(),
    wait: INDEX_TIMEOUT_SECONDS,
  });
  return (
    <QueryBoundary query={overviewQuery}>
      {({ goals, columns, review, top, days, total }) => (
        <>
          <IndexingNotice result={overviewQuery.data} />
          <OpenTaskTiles columns={columns} />
          <PageSection title="Trends" action={<PeriodPicker />}>
            <TrendPlots days={days} total={total} />
          </PageSection>
          <PageSection title="Goals">
            {goals.map((mission) => (
              <MissionGoalRow key={mission.id} mission={mission} />
            ))}
            {goals.length === 0 && <EmptySectionMessage>No mission is open.</EmptySectionMessage>}
          </PageSection>
          <PageSection title="Pending review">
            <OutputRows cards={review} emptyMessage="Nothing waits for your review." />
            {columns.review > review.length && (
              <Link href="/activity/operations/outputs" className="block px-4 py-2 text-faint hover:text-ink">
                +{formatCount(columns.review - review.length)} more
              </Link>
            )}
          </PageSection>
          <PageSection title="Top-scored outputs">
            <OutputRows cards={top} emptyMessage="You scored nothing in these days." />
          </PageSection>
        </>
      )}
    </QueryBoundary>
  );
}
