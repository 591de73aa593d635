import clsx from "clsx";
import { PanelLeft, Plus } from "lucide-react";
import { useState } from "react";
import {
  getSharedPageHref,
  SHARED_PAGE_TITLES,
  type SharedMissionPage,
  useMissionRoute,
  withProjectParameter,
} from "../../navigation/mission-routes.ts";
import { PageTitle } from "../../shared/page-layout.tsx";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { Tabs } from "../../ui/layout/tabs.tsx";
import { MissionBoard } from "./board/mission-board.tsx";
import { MissionDetail } from "./detail/mission-detail.tsx";
import { MissionDialogs } from "./dialogs/mission-dialogs.tsx";
import { openMissionDialog } from "./mission-commands.ts";
import { SharedPageView } from "./shared-page.tsx";
import { MissionTree } from "./tree/mission-tree.tsx";

export function MissionsPage() {
  const route = useMissionRoute();
  const { page, name } = route;
  /** The tree is a collapsible sidebar on wide screens, and an overlay that opens on request on narrow screens. */
  const [isSidebarCollapsed, setSidebarCollapsed] = useState(false);
  const [isOverlayOpen, setOverlayOpen] = useState(false);
  const title = name ?? (page ? SHARED_PAGE_TITLES[page] : "Missions");
  const tabs = [
    { href: withProjectParameter("/missions"), label: "Board", isCurrent: !page && !name },
    ...Object.entries(SHARED_PAGE_TITLES).map(([key, label]) => ({
      href: getSharedPageHref(key as SharedMissionPage),
      label,
      isCurrent: key === page,
    })),
  ];
  return (
    <div className="@container flex min-h-0 flex-1 flex-col">
      <PageTitle title={title} />
      <h1 className="sr-only">{title}</h1>
      <div className="flex items-center gap-1.5 border-b px-2.5 py-2">
        <IconButton
          icon={PanelLeft}
          label={isSidebarCollapsed ? "Show the tree" : "Hide the tree"}
          className="@max-4xl:hidden"
          onPress={() => setSidebarCollapsed(!isSidebarCollapsed)}
        />
        <IconButton
          icon={PanelLeft}
          label={isOverlayOpen ? "Hide the tree" : "Show the tree"}
          className="@4xl:hidden"
          onPress={() => setOverlayOpen(!isOverlayOpen)}
        />
        <Tabs label="Missions" tabs={tabs} className="min-w-0 flex-1 shrink! flex-wrap" />
        <Button
          icon={Plus}
          variant={name ? "plain" : "primary"}
          aria-label="New mission"
          onPress={() => openMissionDialog({ dialog: "mission" })}
        >
          <span className="@max-xl:hidden">New mission</span>
        </Button>
      </div>
      <div className="relative flex min-h-0 flex-1">
        <nav
          aria-label="Mission tree"
          className={clsx(
            "@max-4xl:absolute inset-y-0 z-10 flex @4xl:w-52 w-72 shrink-0 flex-col border-r bg-canvas @max-4xl:shadow-float",
            isSidebarCollapsed && "@4xl:hidden",
            !isOverlayOpen && "@max-4xl:hidden",
          )}
        >
          <MissionTree route={route} onOpen={() => setOverlayOpen(false)} />
        </nav>
        <div className="flex min-w-0 flex-1 flex-col">
          {page ? (
            <SharedPageView page={page} />
          ) : name ? (
            <MissionDetail key={name} name={name} route={route} />
          ) : (
            <MissionBoard />
          )}
        </div>
      </div>
      <MissionDialogs />
    </div>
  );
}
