import { PanelRight, Play } from "lucide-react";
import type { ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import type { TaskView } from "../../../contract/views/tasks.ts";
import {
  getReviewHref,
  REVIEW_TAB_NAMES,
  REVIEW_TABS,
  type ReviewTab,
} from "../../navigation/review-route.ts";
import { openTaskPanel, useTaskPanelRoute } from "../../navigation/task-route.ts";

import { ChatLog } from "../../task/chat/chat-tab.tsx";
import { TaskMetadata } from "../../task/details/task-metadata.tsx";
import { TaskRunList } from "../../task/details/task-run-list.tsx";
import { DiffView } from "../../task/diff/diff-view.tsx";
import { MergeBadges } from "../../task/indicators/merge-badges.tsx";
import { ProgressBadges } from "../../task/indicators/task-badges.tsx";
import { TaskStatePill } from "../../task/indicators/task-indicators.tsx";
import { VerdictButtons } from "../../task/verdict/review-card.tsx";
import type { VerdictOutcome } from "../../task/verdict/use-verdict-form.ts";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { useShortcuts } from "../../ui/keyboard-shortcuts.tsx";
import { Tabs } from "../../ui/layout/tabs.tsx";
import { AdviceVerdictBadge, AdvisorsTab } from "./advisors-tab.tsx";
import { DeliveryTab } from "./delivery-tab.tsx";
import {
  canPreview,
  PreviewStateBadge,
  PreviewTab,
  sendPreviewCommand,
  usePreviewQuery,
} from "./preview-tab.tsx";
import { VerdictSidebar } from "./verdict-sidebar.tsx";

function RunLogTab({ task }: { task: TaskView }) {
  return (
    <>
      <TaskRunList id={task.id} className="max-h-1/3 shrink-0 overflow-y-auto border-b px-5 py-2" />
      <ChatLog task={task} isHistoryOnly />
    </>
  );
}

const TAB_COMPONENTS: Record<ReviewTab, (props: { task: TaskView }) => ReactNode> = {
  delivery: DeliveryTab,
  changes: ({ task }) => <DiffView task={task} autoFocus />,
  log: RunLogTab,
  advisors: AdvisorsTab,
  preview: PreviewTab,
};

interface Props {
  task: TaskView;
  tab: ReviewTab;
  /** Whether there is enough width for `VerdictSidebar`. If false, the verdict form opens from a bar at the bottom. */
  hasSidebar: boolean;
  onDone(outcome: VerdictOutcome): void;
}

/** Shows the review of one task: its header, evidence tabs and verdict controls. */
export function TaskReview({ task, tab, hasSidebar, onDone }: Props) {
  const { id, status } = task;
  const TabComponent = TAB_COMPONENTS[tab];
  const preview = usePreviewQuery(id).data;
  const isPreviewing = preview?.state === "starting" || preview?.state === "ready";
  const isPanelOpen = useTaskPanelRoute() !== null;
  const showTab = (name: ReviewTab) => navigate(getReviewHref(id, name));

  function runPreview(): void {
    showTab("preview");
    if (canPreview(task) && preview?.command) void sendPreviewCommand(id, "start");
  }

  useShortcuts(
    isPanelOpen
      ? {}
      : {
          ...Object.fromEntries(REVIEW_TAB_NAMES.map((name) => [REVIEW_TABS[name].key, () => showTab(name)])),
          p: runPreview,
          o: () => openTaskPanel(id),
        },
  );
  const tabBadges: Partial<Record<ReviewTab, ReactNode>> = {
    changes: task.stat?.files ? (
      <span className="font-normal text-faint text-xs">{task.stat.files}</span>
    ) : null,
    advisors: <AdviceVerdictBadge task={task} />,
    preview: preview && preview.state !== "stopped" && <PreviewStateBadge state={preview.state} />,
  };
  const tabs = REVIEW_TAB_NAMES.map((name) => ({
    label: REVIEW_TABS[name].label,
    href: getReviewHref(id, name),
    isCurrent: name === tab,
    badge: tabBadges[name] && <span className="flex empty:hidden max-sm:hidden">{tabBadges[name]}</span>,
  }));

  return (
    <>
      <section aria-label={`Review of ${id}`} className="flex min-w-0 flex-1 flex-col">
        <div className="flex items-start gap-1 pt-3 pr-2.5 pl-5">
          <h2 className="wrap-anywhere min-w-0 flex-1 line-clamp-2 font-semibold text-lg/6.5 tracking-tight">
            <span className="mr-1 font-normal text-faint">{id}</span> {task.title}
          </h2>
          {canPreview(task) && !isPreviewing && tab !== "preview" && (
            <Button icon={Play} className="max-sm:hidden" onPress={runPreview}>
              Run preview
            </Button>
          )}
          <IconButton icon={PanelRight} label="Open the task" keys="O" onPress={() => openTaskPanel(id)} />
        </div>
        <div className="px-5 pb-2">
          <TaskMetadata task={task}>
            {status !== "review" && <TaskStatePill card={task} />}
            <ProgressBadges card={{ ...task, attention: null }} />
            <MergeBadges card={task} />
          </TaskMetadata>
        </div>
        <Tabs label="Evidence" tabs={tabs} className="overflow-x-auto border-b px-2.5 pt-1 pb-2" />
        <TabComponent task={task} />

        {!hasSidebar && !isPanelOpen && status === "review" && (
          <div className="border-t p-3">
            <VerdictButtons task={task} onDone={onDone} />
          </div>
        )}
      </section>
      {hasSidebar && !isPanelOpen && (status === "review" || status === "done") && (
        <VerdictSidebar task={task} onDone={onDone} />
      )}
    </>
  );
}
