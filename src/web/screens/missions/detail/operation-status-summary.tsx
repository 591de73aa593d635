import clsx from "clsx";
import type { OperationSummary } from "../../../../contract/views/missions.ts";
import type { TaskStatus } from "../../../../core/task/vocabulary.ts";
import { OperationLink } from "../../../shared/missions/mission-indicators.tsx";
import { TONE_CLASSES, type Tone } from "../../../ui/badge.tsx";

const STATUS_TILES: [label: string, statuses: TaskStatus[], tone: Tone][] = [
  ["Backlog", ["backlog"], "neutral"],
  ["Working", ["queued", "active"], "working"],
  ["Needs you", ["waiting"], "needs"],
  ["Review", ["review"], "review"],
  ["Done", ["done"], "good"],
  ["Cancelled", ["cancelled"], "neutral"],
];

/** Shows a count tile for each status group, and a link for each operation. */
export function OperationStatusSummary({ operations }: { operations: OperationSummary[] }) {
  if (operations.length === 0) return null;
  return (
    <>
      <dl aria-label="Operations by status" className="grid @xl:grid-cols-6 grid-cols-3 gap-1.5">
        {STATUS_TILES.map(([label, statuses, tone]) => {
          const count = operations.filter(({ status }) => statuses.includes(status)).length;
          return (
            <div
              key={label}
              className="flex items-baseline justify-between gap-2 rounded-lg bg-well px-2.5 py-1.5"
            >
              <dt className="truncate text-faint text-xs">{label}</dt>
              <dd
                className={clsx(
                  "font-semibold text-base tabular-nums",
                  count === 0 ? "text-faint" : tone !== "neutral" && TONE_CLASSES[tone],
                )}
              >
                {count}
              </dd>
            </div>
          );
        })}
      </dl>
      <ul aria-label="Operations" className="flex max-h-25 @xl:flex-wrap gap-1.5 overflow-auto">
        {operations.map((operation) => (
          <li key={operation.id} className="shrink-0">
            <OperationLink
              operation={operation}
              className="h-6 max-w-64 rounded-full border px-2 -outline-offset-2 hover:bg-wash"
            />
          </li>
        ))}
      </ul>
    </>
  );
}
