import clsx from "clsx";
import { Folder, Search } from "lucide-react";
import { useLocation } from "wouter";
import { useConnectionState } from "../../api/change-stream.ts";
import { useProjects, useStatus } from "../../api/queries.ts";
import { isProjectScopedPath, updateBoardView, useBoardView } from "../../navigation/board-view.ts";
import { setActiveOverlay } from "../../navigation/overlay-store.ts";
import { formatCount } from "../../ui/badge.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { OptionalPicker, toPickerOptions } from "../../ui/controls/picker.tsx";
import { ShortcutKeys } from "../../ui/keyboard-shortcuts.tsx";
import { HeaderCounts } from "./header-counts.tsx";
import { PauseToggleButton, SpendButton } from "./spend-controls.tsx";

const CONNECTION_INDICATORS = {
  connecting: { label: "Connecting", dotClass: "bg-faint" },
  live: { label: "Live", dotClass: "bg-good" },
  offline: { label: "Offline", dotClass: "bg-bad" },
};

function ProjectSelector() {
  return (
    <OptionalPicker
      label="Show project"
      emptyLabel="All projects"
      variant="ghost"
      icon={Folder}
      options={toPickerOptions(useProjects().map((project) => project.name))}
      value={useBoardView().project?.join(", ") ?? null}
      onChange={(name) => updateBoardView({ project: name === null ? undefined : [name] })}
    />
  );
}

export function TopBar() {
  const [path] = useLocation();
  const status = useStatus();
  const connection = useConnectionState();
  // Counts are hidden on the welcome screen, where the user has not added a task yet.
  const isFirstRun = path === "/welcome";
  const { label, dotClass } = CONNECTION_INDICATORS[connection];
  return (
    <header className="grid h-11 shrink-0 grid-cols-[minmax(0,1fr)_auto_auto] items-center gap-2 border-b pr-3.5 pl-2 md:grid-cols-[1fr_minmax(0,15rem)_1fr] wide:grid-cols-[1fr_minmax(0,22rem)_1fr]!">
      <div className="flex min-w-0 items-center gap-1">
        {isProjectScopedPath(path) && <ProjectSelector />}
        {!isFirstRun && (
          <HeaderCounts
            status={connection === "offline" ? undefined : status}
            fallbackText={connection === "offline" ? "Counts unreachable" : "Counting…"}
          />
        )}
      </div>
      <Button
        variant="ghost"
        icon={Search}
        className="font-normal text-faint md:bg-well md:pr-1.5"
        onPress={() => setActiveOverlay("palette")}
      >
        <span className="flex-1 text-left max-md:sr-only">Search or command</span>
        <ShortcutKeys keys="Mod K" hint />
      </Button>
      <div className="flex items-center justify-end gap-1.5 whitespace-nowrap text-faint text-xs">
        {status && connection !== "offline" && !isFirstRun && (
          <>
            <p className="tabular-nums max-sm:hidden">
              {formatCount(status.running)} running, {formatCount(status.queued)} queued
            </p>
            <SpendButton today={status.today} />
            <PauseToggleButton status={status} />
          </>
        )}
        <p role="status" aria-label="Connection" className="ml-1.5 flex items-center gap-1.5">
          <span className={clsx("size-1.5 rounded-full", dotClass)} />
          {label}
        </p>
      </div>
    </header>
  );
}
