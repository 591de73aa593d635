import { Activity, RefreshCw } from "lucide-react";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { STATUS_SECTIONS } from "../../../core/task/vocabulary.ts";
import { requestReconnect, useIsOffline } from "../../api/change-stream.ts";
import { queryClient } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { updateBoardView, useBoardView } from "../../navigation/board-view.ts";
import { setActiveOverlay } from "../../navigation/overlay-store.ts";
import { LensLayout } from "../../shared/lenses/lens-layout.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { ErrorState } from "../../ui/layout/error-state.tsx";
import { StatusSection, StatusSummaryTiles } from "./status-sections.tsx";
import { countSectionRows, useStatusLens } from "./use-status-lens.ts";

function RefreshButton() {
  const [isRefreshing, setRefreshing] = useState(false);
  async function refreshStatus() {
    setRefreshing(true);
    requestReconnect();
    await queryClient.invalidateQueries({ queryKey: ["board.status"] });
    setRefreshing(false);
  }
  return (
    <Button variant="ghost" icon={RefreshCw} isPending={isRefreshing} onPress={refreshStatus}>
      Refresh
    </Button>
  );
}

function EmptyStatusLens({ project }: { project?: string[] }) {
  return (
    <EmptyState
      icon={Activity}
      title={project ? `Nothing in ${project.join(", ")} yet` : "Nothing to watch yet"}
      text="Tasks and schedules show here, the most urgent first. Start a task now, or schedule one for the night."
    >
      <Button onPress={() => setActiveOverlay("composer")}>Write a task</Button>
      {project ? (
        <Button onPress={() => updateBoardView({ project: undefined })}>Show all projects</Button>
      ) : (
        <Button onPress={() => navigate("/schedules")}>Go to Schedules</Button>
      )}
    </EmptyState>
  );
}

export function StatusPage() {
  const lens = useStatusLens();
  const { project } = useBoardView();
  const isOffline = useIsOffline();
  const tools = (
    <>
      {isOffline && <p className="truncate px-2 text-faint text-xs">Polling every 5 s</p>}
      <RefreshButton />
    </>
  );
  return (
    <LensLayout title="Status" toolbarControls={tools}>
      <QueryBoundary query={lens}>
        {(sections) => {
          const nonEmptySections = STATUS_SECTIONS.filter((name) => countSectionRows(sections[name]) > 0);
          if (nonEmptySections.length === 0 && lens.error)
            return <ErrorState error={lens.error} onRetry={lens.refetch} />;
          return (
            <div className="relative min-h-0 flex-1 overflow-y-auto">
              <div className="mx-auto grid max-w-7xl grid-cols-1 gap-4 px-2.5 pt-1 pb-6">
                <StatusSummaryTiles lens={sections} isStale={lens.isError} />
                {nonEmptySections.length === 0 && <EmptyStatusLens project={project} />}
                {nonEmptySections.map((name) => (
                  <StatusSection key={`${name} ${project}`} name={name} firstPage={sections[name]} />
                ))}
              </div>
            </div>
          );
        }}
      </QueryBoundary>
    </LensLayout>
  );
}
