import { describeUsage } from "../../../core/history/describe-event.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { useApi } from "../../api/queries.ts";
import { Disclosure } from "../../ui/text/code-block.tsx";
import { formatTimestamp } from "../../ui/text/time.tsx";
import { capitalizeText } from "../labels.ts";

const MAX_EXPANDED_RUN_COUNT = 6;

/** Lists the runs of task `id` with the agent, outcome and usage of each. */
export function TaskRunList({ id, className }: { id: string; className: string }) {
  const runs = useApi("task.runs", { id }).data?.items ?? [];
  if (runs.length === 0) return null;
  return (
    <div className={className}>
      <Disclosure
        summary={`Usage of ${pluralize(runs.length, "run")}`}
        defaultOpen={runs.length <= MAX_EXPANDED_RUN_COUNT}
      >
        <ol aria-label="Runs" className="card divide-y text-xs">
          {runs.map((run) => (
            <li key={run.id} className="flex flex-wrap gap-x-2 px-3 py-1.5">
              <span className="wrap-anywhere font-medium">{run.agent}</span>
              <span className="text-faint">
                {capitalizeText(run.purpose)} ·{" "}
                {run.outcome === "verified" ? "ended" : (run.outcome ?? "live")} ·{" "}
                {formatTimestamp(run.startedAt)}
              </span>
              <span className="ml-auto text-soft tabular-nums">
                {run.usage ? describeUsage(run.usage) : "None reported"}
              </span>
            </li>
          ))}
        </ol>
      </Disclosure>
    </div>
  );
}
