import { Waypoints } from "lucide-react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { useFreshLiveApi } from "../../api/list-queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { useSearchParameters } from "../../navigation/search-parameters.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { UrlPager } from "../../navigation/url-pager.tsx";
import { DependencyGraph } from "../../shared/missions/dependency-graph.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { RelativeTime } from "../../ui/text/time.tsx";

const PAGE_SIZE = 10;

export function ExecutionMapTab() {
  const { offset } = useSearchParameters();
  const getTaskHref = useTaskHref();
  const mapQuery = useFreshLiveApi("activity.map", { limit: PAGE_SIZE, offset });
  return (
    <QueryBoundary query={mapQuery}>
      {({ items, total }) =>
        total === 0 ? (
          <EmptyState
            icon={Waypoints}
            title="No planner has made a task"
            text="The tasks of each planner run show here, with where they stand and what they wait for."
          >
            <Button onPress={() => navigate("/activity/operations/planner")}>Go to the planner</Button>
          </EmptyState>
        ) : (
          <>
            {items.map(({ run, project, at, tasks }) => (
              <section key={run} aria-label={`Planner run ${run}`}>
                <div className="mb-2 flex items-baseline gap-2">
                  <h2 className="min-w-0 truncate font-semibold">
                    <Link href={getTaskHref(run)} className="hover:underline">
                      Planner run {run}
                    </Link>
                  </h2>
                  <span className="flex-1 text-faint text-xs">{project}</span>
                  <RelativeTime at={at} timeStyle="ago" />
                </div>
                <DependencyGraph operations={tasks} />
              </section>
            ))}
            <UrlPager size={PAGE_SIZE} total={total} />
          </>
        )
      }
    </QueryBoundary>
  );
}
