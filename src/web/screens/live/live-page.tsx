import { useLocation, useSearch } from "wouter";
import { useIsOffline } from "../../api/change-stream.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { useBoardView } from "../../navigation/board-view.ts";
import { LensLayout } from "../../shared/lenses/lens-layout.tsx";
import { Tabs } from "../../ui/layout/tabs.tsx";
import { ShowEarlierButton, useExpandableLimit } from "../../ui/lists/timeline.tsx";
import { AgentLanes } from "./agent-lanes.tsx";
import { useLiveLens } from "./live-data.ts";
import { LiveEventLog } from "./live-event-log.tsx";
import { PhaseLegend } from "./phase-legend.tsx";

const WINDOW_MINUTES_BY_LABEL = { Fit: null, "15 min": 15, "1 h": 60, "5 h": 300, "15 h": 900 };
/** If no window is selected, runs from this many minutes are loaded and the timeline is scaled to fit them. */
const AUTO_WINDOW_MINUTES = 60;
const PAGE_SIZE = 50;

function useTimeWindow() {
  const [path] = useLocation();
  const search = new URLSearchParams(useSearch() && location.search);
  const minutes =
    Object.values(WINDOW_MINUTES_BY_LABEL).find(
      (windowMinutes) => `${windowMinutes}` === search.get("minutes"),
    ) ?? null;
  const tabs = Object.entries(WINDOW_MINUTES_BY_LABEL).map(([label, windowMinutes]) => {
    if (windowMinutes) search.set("minutes", `${windowMinutes}`);
    else search.delete("minutes");
    return {
      label,
      href: search.size > 0 ? `${path}?${search}` : path,
      isCurrent: windowMinutes === minutes,
    };
  });
  return { minutes, tabs };
}

export function LivePage() {
  const { project } = useBoardView();
  const { minutes, tabs } = useTimeWindow();
  const [limit, showEarlier] = useExpandableLimit(PAGE_SIZE);
  const lensQuery = useLiveLens({ project, minutes: minutes ?? AUTO_WINDOW_MINUTES, limit });
  const isOffline = useIsOffline();
  return (
    <LensLayout title="Live">
      <QueryBoundary query={lensQuery}>
        {({ items, total, working: workingCount, events }) => (
          <>
            <div className="flex flex-wrap items-center gap-x-6 gap-y-2 px-4 pt-1 pb-2">
              <p role="status" className="mr-auto text-soft">
                {isOffline ? (
                  "No connection. This is how things last stood."
                ) : (
                  <>
                    <span className="mr-0.5 font-semibold text-ink text-xl tabular-nums">{workingCount}</span>{" "}
                    {workingCount === 1 ? "agent" : "agents"} working
                  </>
                )}
              </p>
              <PhaseLegend />
              <Tabs label="How far back" tabs={tabs} isSegmented />
            </div>
            <div className="relative flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto px-2.5 pb-4 *:shrink-0">
              <AgentLanes items={items} minutes={minutes} />
              <ShowEarlierButton
                className="self-center"
                hiddenCount={total > limit ? total - items.length : 0}
                onPress={showEarlier}
              />
            </div>
            <LiveEventLog events={events} />
          </>
        )}
      </QueryBoundary>
    </LensLayout>
  );
}
