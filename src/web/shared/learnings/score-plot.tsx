import type { SeriesRun } from "../../../contract/operations/learning.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { useLiveApi } from "../../api/queries.ts";
import { Chart } from "../../ui/chart.tsx";

/** True if `runs` has at least two entries and at least one score. */
export function hasScoreTrend(runs: SeriesRun[]): boolean {
  return runs.length > 1 && runs.some(({ score }) => score !== null);
}

export function ScorePlot({ runs }: { runs: SeriesRun[] }) {
  const points = runs.map(({ id, score, cameIn: addedLearnings }) => ({
    label: id,
    value: score,
    annotation: addedLearnings.map(({ text }) => text).join("\n"),
  }));
  const hasAnnotations = points.some(({ annotation }) => annotation);
  return (
    <Chart
      title="Scores"
      kind="line"
      range={[1, 5]}
      format={(score) => score.toFixed(1)}
      summary={pluralize(runs.length, "run") + (hasAnnotations ? " · a learning came in at each line" : "")}
      points={points}
    />
  );
}

export function ScheduleScorePlot({ name }: { name: string }) {
  const runs = useLiveApi("schedule.scores", { name }).data?.items ?? [];
  return (
    hasScoreTrend(runs) && (
      <div className="card px-4 py-3">
        <ScorePlot runs={runs} />
      </div>
    )
  );
}
