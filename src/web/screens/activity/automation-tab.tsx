import { CalendarClock, HeartPulse, ListFilter, Waypoints } from "lucide-react";
import { useEffect } from "react";
import { Link } from "wouter";
import type { AutomationOutcome } from "../../../contract/operations/activity.ts";
import { useFreshLiveApi } from "../../api/list-queries.ts";
import { useApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { refetchQueries } from "../../api/query-cache.ts";
import { updateSearchParameters, useSearchParameters } from "../../navigation/search-parameters.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { UrlPager } from "../../navigation/url-pager.tsx";
import { capitalizeText } from "../../task/labels.ts";
import { Badge, type Tone } from "../../ui/badge.tsx";
import { MultiPicker } from "../../ui/controls/picker.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { EmptySectionMessage } from "../../ui/lists/empty-section-message.tsx";
import { RelativeTime } from "../../ui/text/time.tsx";

const PAGE_SIZE = 30;
const AUTOMATION_SOURCES = ["schedule", "heartbeat", "planner"] as const;
const SOURCE_DISPLAY = {
  schedule: { icon: CalendarClock, hrefPrefix: "/schedules/" },
  heartbeat: { icon: HeartPulse, hrefPrefix: "/agents/" },
  planner: { icon: Waypoints, hrefPrefix: "/activity/operations/planner?project=" },
};
const OUTCOME_TONES: Record<string, Tone> = {
  ...{ failed: "bad", stalled: "bad", succeeded: "good", done: "good", waiting: "needs" },
  ...{ started: "working", running: "working", dispatched: "working" },
};

function AutomationOutcomeRow({ source, name, at, outcome, detail, task }: AutomationOutcome) {
  const getTaskHref = useTaskHref();
  const { icon: Icon, hrefPrefix } = SOURCE_DISPLAY[source];
  return (
    <li className="flex items-start gap-3 px-4 py-2">
      <Icon className="mt-0.5 text-faint" />
      <div className="min-w-0 flex-1">
        <Link
          href={hrefPrefix + encodeURIComponent(name)}
          data-row={name}
          className="block truncate font-medium hover:underline"
        >
          {name} <span className="ml-1 font-normal text-faint text-xs">{capitalizeText(source)}</span>
        </Link>
        <p className="wrap-anywhere line-clamp-2 text-soft text-xs/6">
          {task && (
            <Link href={getTaskHref(task)} className="link mr-1.5 inline-block">
              {task}
            </Link>
          )}
          {detail}
        </p>
      </div>
      <Badge tone={OUTCOME_TONES[outcome]}>{capitalizeText(outcome)}</Badge>
      <span className="flex w-8 justify-end pt-0.5">
        <RelativeTime at={at} />
      </span>
    </li>
  );
}

export function AutomationTab() {
  const { getAllowedValues, offset } = useSearchParameters();
  const source = getAllowedValues("source", AUTOMATION_SOURCES);
  const outcomes = useFreshLiveApi("activity.automation", { source, limit: PAGE_SIZE, offset });
  // An idle pulse or a skipped firing emits no task change, but it updates `schedule.list` or `heartbeat.list`, so
  // their update time triggers a refetch.
  const changedAt = Math.max(
    useApi("schedule.list", {}).dataUpdatedAt,
    useApi("heartbeat.list", {}).dataUpdatedAt,
  );
  useEffect(() => {
    if (changedAt > 0) refetchQueries("activity.automation");
  }, [changedAt]);
  const controls = (
    <div className="flex min-w-0 items-center gap-2">
      <UrlPager size={PAGE_SIZE} total={outcomes.data?.total ?? 0} />
      <MultiPicker
        label="Source"
        icon={ListFilter}
        options={AUTOMATION_SOURCES.map((value) => ({ value, label: capitalizeText(value) }))}
        selected={source}
        onChange={(values) => updateSearchParameters({ source: values })}
      />
    </div>
  );
  return (
    <PageSection title="Outcomes" action={controls}>
      <QueryBoundary query={outcomes}>
        {({ items }) =>
          items.length === 0 ? (
            <EmptySectionMessage>
              What schedules, heartbeats and planners do shows here. There is nothing yet.
            </EmptySectionMessage>
          ) : (
            <ul className="divide-y">
              {items.map((item) => (
                <AutomationOutcomeRow key={JSON.stringify(item)} {...item} />
              ))}
            </ul>
          )
        }
      </QueryBoundary>
    </PageSection>
  );
}
