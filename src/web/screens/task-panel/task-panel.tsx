import { X } from "lucide-react";
import { useEffect, useRef } from "react";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { queryClient, useApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import {
  closeTaskPanel,
  openTaskPanel,
  PANEL_TABS,
  type PanelTab,
  useTaskHref,
} from "../../navigation/task-route.ts";
import { useCardSelection } from "../../task/actions/card-selection.ts";
import { createLogQuery } from "../../task/chat/chat-history-loader.tsx";
import { ChatTab } from "../../task/chat/chat-tab.tsx";
import { capitalizeText } from "../../task/labels.ts";
import { TerminalTab } from "../../task/terminal/task-terminal.tsx";
import { IconButton } from "../../ui/controls/button.tsx";
import { isTextInput, useShortcuts } from "../../ui/keyboard-shortcuts.tsx";
import { Tabs } from "../../ui/layout/tabs.tsx";
import { BriefTab } from "./brief-tab.tsx";
import { ChangesTab } from "./changes-tab.tsx";
import { TaskPanelActions, TaskPanelTitle } from "./panel-header.tsx";
import { TaskLearningsTab } from "./task-learnings-tab.tsx";
import { TimelineTab } from "./timeline-tab.tsx";

const TAB_COMPONENTS = {
  chat: ChatTab,
  changes: ChangesTab,
  brief: BriefTab,
  timeline: TimelineTab,
  learnings: TaskLearningsTab,
  terminal: TerminalTab,
};

function TaskPanelBody({ task, tab }: { task: TaskView; tab: PanelTab }) {
  const getHref = useTaskHref();
  const TabComponent = TAB_COMPONENTS[tab];
  const fileCount = task.stat?.files;
  const tabs = PANEL_TABS.map((name) => ({
    label: capitalizeText(name),
    href: getHref(task.id, name),
    isCurrent: name === tab,
    badge:
      name === "changes" && fileCount ? (
        <span className="font-normal text-faint text-xs">{fileCount}</span>
      ) : null,
  }));
  return (
    <>
      <TaskPanelTitle task={task} />
      <Tabs
        label="Task"
        tabs={tabs}
        className="overflow-x-auto border-b px-2.5 pt-1 pb-2 max-sm:justify-between max-sm:gap-0 max-sm:text-xs max-sm:*:px-1.5"
      />
      <TabComponent task={task} />
    </>
  );
}

export function TaskPanel({ id, tab }: { id: string; tab: PanelTab }) {
  const panelRef = useRef<HTMLElement>(null);
  const task = useApi("task.show", { id });
  const isSelecting = useCardSelection((cards) => cards.size > 0);
  useShortcuts({
    Escape: !isSelecting && closeTaskPanel,
    r: () => panelRef.current?.querySelector<HTMLElement>("textarea[data-key=r], form textarea")?.focus(),
    ...Object.fromEntries(PANEL_TABS.map((name, index) => [index + 1, () => openTaskPanel(id, name)])),
  });
  useEffect(() => {
    panelRef.current?.focus();
  }, []);
  useEffect(() => {
    if (tab === "chat") void queryClient.prefetchQuery(createLogQuery(id));
  }, [id, tab]);

  return (
    <section
      ref={panelRef}
      tabIndex={-1}
      aria-label={`Task ${id}`}
      className="flex min-h-0 flex-1 flex-col outline-none"
      onKeyDown={({ key, target, currentTarget }) => {
        // The first Esc moves focus out of a text field, and the second closes the panel.
        if (key === "Escape" && isTextInput(target) && currentTarget.contains(target as Node))
          currentTarget.focus();
      }}
    >
      <div className="flex h-11 shrink-0 items-center gap-2.5 pr-2.5 pl-5">
        <span className="shrink-0 text-faint">{id}</span>
        <div className="flex min-w-0 flex-1 items-center gap-1">
          {task.data && !task.error && <TaskPanelActions task={task.data} />}
        </div>
        <IconButton icon={X} label="Close the task" keys="Esc" className="-ml-1.5" onPress={closeTaskPanel} />
      </div>
      <QueryBoundary query={task}>{(task) => <TaskPanelBody task={task} tab={tab} />}</QueryBoundary>
    </section>
  );
}
