import { useEffect, useRef } from "react";
import { navigate } from "wouter/use-browser-location";
import type { MissionView } from "../../../../contract/views/missions.ts";
import { useLiveApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import {
  getMissionHref,
  getMissionPath,
  MISSION_TABS,
  type MissionRoute,
  type MissionTab,
} from "../../../navigation/mission-routes.ts";
import { DependencyGraph } from "../../../shared/missions/dependency-graph.tsx";
import { editTask } from "../../../task/actions/task-commands.ts";
import { capitalizeText } from "../../../task/labels.ts";
import { Tabs } from "../../../ui/layout/tabs.tsx";
import { EditableDocument } from "../editable-document.tsx";
import { DigestList } from "../fleet/digest-list.tsx";
import { FleetTerminals } from "../fleet/fleet-terminals.tsx";
import { useMissionNames } from "../mission-data.ts";
import { MissionControlBar } from "./mission-control-bar.tsx";
import { MissionCriteria } from "./mission-criteria.tsx";
import { MissionFiles } from "./mission-files.tsx";
import { MissionNotices, OperationAsks } from "./mission-notices.tsx";
import { MissionTimeline } from "./mission-timeline.tsx";
import { OperationStatusSummary } from "./operation-status-summary.tsx";

function MissionOverview({ mission }: { mission: MissionView }) {
  return (
    <div className="grid @3xl:grid-cols-2 grid-cols-1 items-start gap-5">
      <EditableDocument
        title="Brief"
        draftKey={`${mission.id} mission brief`}
        saved={mission.prompt}
        placeholder="What the mission is for. Its commander is given this."
        onSave={(prompt, basePrompt) => editTask(mission, { prompt, promptWas: basePrompt })}
      />
      <MissionCriteria mission={mission} />
      <section aria-label="Dependencies" className="col-span-full grid grid-cols-1 gap-2">
        <h2 className="font-semibold">Operations and their dependencies</h2>
        {mission.operations.length > 0 ? (
          <DependencyGraph operations={mission.operations} />
        ) : (
          <p className="rounded-lg bg-well px-4 py-6 text-center text-faint">
            It has no operations.
            {mission.stage === "planned" && " Add some, or dispatch it and its commander splits it up."}
          </p>
        )}
      </section>
    </div>
  );
}

function MissionTabContent({
  mission,
  route: { tab, document },
}: {
  mission: MissionView;
  route: MissionRoute;
}) {
  switch (tab) {
    case "overview":
      return (
        <>
          <OperationStatusSummary operations={mission.operations} />
          <OperationAsks mission={mission} />
          <MissionOverview mission={mission} />
        </>
      );
    case "terminals":
      return <FleetTerminals mission={mission} />;
    case "timeline":
      return <MissionTimeline name={mission.name} />;
    case "files":
      return <MissionFiles mission={mission} document={document} />;
    case "digests":
      return <DigestList mission={mission.name} />;
  }
}

/** Redirects to the new URL when the mission is renamed by another client. */
function useRenameRedirect(name: string, id: string | undefined, tab: MissionTab): void {
  const currentName = useMissionNames()?.find((mission) => mission.id === id)?.name;
  const previousName = useRef(currentName);
  useEffect(() => {
    if (currentName && previousName.current === name && currentName !== name)
      navigate(getMissionPath(currentName, tab) + location.search, { replace: true });
    previousName.current = currentName;
  }, [currentName, name, tab]);
}

export function MissionDetail({ name, route }: { name: string; route: MissionRoute }) {
  const query = useLiveApi("mission.show", { name });
  useRenameRedirect(name, query.data?.id, route.tab);
  return (
    <QueryBoundary query={query}>
      {(mission) => (
        <div className="@container relative min-h-0 flex-1 overflow-y-auto">
          <div className="grid grid-cols-1 gap-3 @xl:px-5 px-3 py-3">
            <MissionControlBar mission={mission} tab={route.tab} />
            <MissionNotices mission={mission} />
            <Tabs
              label="Parts of the mission"
              className="-mx-1 overflow-x-auto border-b px-1 pt-1 pb-2"
              tabs={MISSION_TABS.map((tab) => ({
                href: getMissionHref(name, tab),
                label: capitalizeText(tab),
                isCurrent: tab === route.tab,
              }))}
            />
            <MissionTabContent mission={mission} route={route} />
          </div>
        </div>
      )}
    </QueryBoundary>
  );
}
