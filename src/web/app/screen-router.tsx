import { CircleAlert, Compass } from "lucide-react";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import { getScreenPath, useTaskPanelRoute } from "../navigation/task-route.ts";
import { BoardPage } from "../screens/board/board-page.tsx";
import { PageTitle } from "../shared/page-layout.tsx";
import { Button } from "../ui/controls/button.tsx";
import { createDeferredComponent } from "../ui/deferred-component.tsx";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { EmptyState } from "../ui/layout/empty-state.tsx";

const TaskPanel = createDeferredComponent(
  async () => (await import("../screens/task-panel/task-panel.tsx")).TaskPanel,
);
const InboxPage = createDeferredComponent(
  async () => (await import("../screens/inbox/inbox-page.tsx")).InboxPage,
);
const StatusPage = createDeferredComponent(
  async () => (await import("../screens/status/status-page.tsx")).StatusPage,
);
const SchedulesPage = createDeferredComponent(
  async () => (await import("../screens/schedules/schedules-page.tsx")).SchedulesPage,
);
const AgentsPage = createDeferredComponent(
  async () => (await import("../screens/agents/agents-page.tsx")).AgentsPage,
);
const SettingsPage = createDeferredComponent(
  async () => (await import("../screens/settings/settings-page.tsx")).SettingsPage,
);
const ReviewPage = createDeferredComponent(
  async () => (await import("../screens/review/review-page.tsx")).ReviewPage,
);
const LivePage = createDeferredComponent(
  async () => (await import("../screens/live/live-page.tsx")).LivePage,
);
const MissionsPage = createDeferredComponent(
  async () => (await import("../screens/missions/missions-page.tsx")).MissionsPage,
);
const ActivityPage = createDeferredComponent(
  async () => (await import("../screens/activity/activity-page.tsx")).ActivityPage,
);
const ComparisonPage = createDeferredComponent(
  async () => (await import("../screens/compare/comparison-page.tsx")).ComparisonPage,
);
const SearchPage = createDeferredComponent(
  async () => (await import("../screens/search/search-page.tsx")).SearchPage,
);
const KnowledgePage = createDeferredComponent(
  async () => (await import("../screens/knowledge/knowledge-page.tsx")).KnowledgePage,
);
const ApiDocsPage = createDeferredComponent(
  async () => (await import("../screens/api-docs/api-docs-page.tsx")).ApiDocsPage,
);
const DevicesPage = createDeferredComponent(
  async () => (await import("../screens/devices/devices-page.tsx")).DevicesPage,
);
const WelcomePage = createDeferredComponent(
  async () => (await import("../screens/welcome/welcome-page.tsx")).WelcomePage,
);

function NotFoundPage() {
  return (
    <EmptyState icon={Compass} title="There is no such page" text="The link may be mistyped.">
      <PageTitle title="Not found" />
      <h1 className="sr-only">Not found</h1>
      <Link href="/board" className="link">
        Go to the board
      </Link>
    </EmptyState>
  );
}

function RenderErrorFallback() {
  return (
    <EmptyState
      icon={CircleAlert}
      title="This cannot be shown"
      text="Something in it could not be drawn. Your tasks are not affected."
    >
      <Button onPress={() => location.assign("/board")}>Go to the board</Button>
    </EmptyState>
  );
}

export function ScreenRouter() {
  const openedTask = useTaskPanelRoute();
  const [path] = useLocation();
  return (
    <main className="relative flex min-h-0 flex-1">
      <div className={`flex min-w-0 flex-1 flex-col ${openedTask ? "max-lg:invisible" : ""}`}>
        <ErrorBoundary resetKey={path} fallback={<RenderErrorFallback />}>
          <Switch location={getScreenPath(path)}>
            <Route path="/">
              <Redirect replace to={`/board${location.search}`} />
            </Route>
            <Route path="/board/*?" component={BoardPage} />
            <Route path="/status/*?">
              <StatusPage />
            </Route>
            <Route path="/schedules/:name?">{({ name }) => <SchedulesPage name={name} />}</Route>
            <Route path="/inbox/*?">
              <InboxPage />
            </Route>
            <Route path="/devices">
              <DevicesPage />
            </Route>
            <Route path="/agents/*?">
              <AgentsPage />
            </Route>
            <Route path="/settings/:tab?/:name?">{(parameters) => <SettingsPage {...parameters} />}</Route>
            <Route path="/review/*?">
              <ReviewPage />
            </Route>
            <Route path="/live">
              <LivePage />
            </Route>
            <Route path="/missions/*?">
              <MissionsPage />
            </Route>
            <Route path="/activity/*?">
              <ActivityPage />
            </Route>
            <Route path="/compare/*?">
              <ComparisonPage />
            </Route>
            <Route path="/search">
              <SearchPage />
            </Route>
            <Route path="/knowledge/*?">
              <KnowledgePage />
            </Route>
            <Route path="/docs/*?">
              <ApiDocsPage />
            </Route>
            <Route path="/welcome">
              <WelcomePage />
            </Route>
            <Route component={NotFoundPage} />
          </Switch>
        </ErrorBoundary>
      </div>
      {openedTask && (
        <div
          data-panel
          className="flex flex-col bg-canvas max-lg:absolute max-lg:inset-0 lg:w-[clamp(33rem,40vw,52rem)] lg:border-l"
        >
          <ErrorBoundary resetKey={path} fallback={<RenderErrorFallback />}>
            <TaskPanel key={openedTask.id} {...openedTask} />
          </ErrorBoundary>
        </div>
      )}
    </main>
  );
}
