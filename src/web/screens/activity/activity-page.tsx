import { BookOpen } from "lucide-react";
import type { ComponentType } from "react";
import { Link, useLocation } from "wouter";
import { getScreenPath } from "../../navigation/task-route.ts";
import { PageLayout } from "../../shared/page-layout.tsx";
import { Tabs } from "../../ui/layout/tabs.tsx";
import { useRowNavigation } from "../../ui/lists/use-row-navigation.ts";
import { AutomationTab } from "./automation-tab.tsx";
import { ExecutionMapTab } from "./execution-map-tab.tsx";
import { ExperimentsTab } from "./experiments/experiments-tab.tsx";
import { FeedTab } from "./feed/feed-tab.tsx";
import { IntelligenceTab } from "./feed/intelligence-tab.tsx";
import { LearningsTab } from "./learnings-tab.tsx";
import { OperatorsTab } from "./operators-tab.tsx";
import { OutputsTab } from "./outputs/outputs-tab.tsx";
import { OverviewTab } from "./overview-tab.tsx";
import { ProjectPlanner } from "./planner/project-planner.tsx";

interface RoutedTab {
  href: string;
  label: string;
  Content: ComponentType;
}

const ACTIVITY_TABS: RoutedTab[] = [
  { href: "/activity", label: "Feed", Content: FeedTab },
  { href: "/activity/intelligence", label: "Intelligence", Content: IntelligenceTab },
  { href: "/activity/operations", label: "Operations", Content: OperationsTab },
  { href: "/activity/learnings", label: "Learnings", Content: LearningsTab },
  { href: "/activity/harness", label: "Harness", Content: ExperimentsTab },
];

const OPERATIONS_TABS: RoutedTab[] = [
  { href: "/activity/operations", label: "Overview", Content: OverviewTab },
  { href: "/activity/operations/operators", label: "Operators", Content: OperatorsTab },
  { href: "/activity/operations/outputs", label: "Outputs", Content: OutputsTab },
  { href: "/activity/operations/map", label: "Execution map", Content: ExecutionMapTab },
  { href: "/activity/operations/planner", label: "Planner", Content: ProjectPlanner },
  { href: "/activity/operations/automation", label: "Automation", Content: AutomationTab },
];

/**
 * Renders the last tab whose `href` is a prefix of the path. The first tab's `href` is a prefix of all others, so it is
 * the fallback for an unknown path.
 */
function RoutedTabs({
  label,
  routedTabs,
  isNested,
}: {
  label: string;
  routedTabs: RoutedTab[];
  isNested?: boolean;
}) {
  const path = getScreenPath(useLocation()[0]);
  const currentTab = routedTabs.findLast(({ href }) => path.startsWith(href));
  const tabs = routedTabs.map((tab) => ({ ...tab, isCurrent: tab === currentTab }));
  return (
    <>
      <Tabs
        label={label}
        tabs={tabs}
        isSegmented={isNested}
        className={
          isNested ? "-mt-2 flex-wrap justify-self-start" : "-mt-2 flex-wrap border-b pb-2 max-sm:*:px-1.5!"
        }
      />
      {currentTab && <currentTab.Content />}
    </>
  );
}

function OperationsTab() {
  return (
    <div className="@container grid grid-cols-1 gap-6">
      <RoutedTabs label="Operations" routedTabs={OPERATIONS_TABS} isNested />
    </div>
  );
}

export function ActivityPage() {
  useRowNavigation();
  const knowledgeLink = (
    <Link
      href="/knowledge"
      className="flex h-7 items-center gap-1.5 rounded-md px-2.5 font-medium text-soft hover:bg-wash"
    >
      <BookOpen />
      Knowledge
    </Link>
  );
  return (
    <PageLayout
      title="Activity"
      text="What happened, what it came to, and what was learned."
      action={knowledgeLink}
    >
      <RoutedTabs label="Activity" routedTabs={ACTIVITY_TABS} />
    </PageLayout>
  );
}
