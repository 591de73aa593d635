import { CheckCheck } from "lucide-react";
import { useRef } from "react";
import { Link } from "wouter";
import type { OperationOutput } from "../../../contract/index.ts";
import { requestReconnect, useIsOffline } from "../../api/change-stream.ts";
import { createQueryOptions, useApi, useStatus } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { useScopeFilters } from "../../navigation/scope-filters.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { PageTitle } from "../../shared/page-layout.tsx";
import { AskCard } from "../../task/asks/ask-card.tsx";
import { AccessBadges, ProgressBadges } from "../../task/indicators/task-badges.tsx";
import { TaskOwner } from "../../task/indicators/task-indicators.tsx";
import { ReviewCard } from "../../task/verdict/review-card.tsx";
import { formatCount } from "../../ui/badge.tsx";
import { isSubmitKey } from "../../ui/forms/field.tsx";
import { isTextInput, ShortcutKeys, useShortcuts } from "../../ui/keyboard-shortcuts.tsx";
import { ErrorState } from "../../ui/layout/error-state.tsx";
import { LIST_PAGE_SIZE } from "../../ui/lists/page-size.ts";
import { PagedList, type PagedListHandle } from "../../ui/lists/paged-list.tsx";
import { RelativeTime } from "../../ui/text/time.tsx";
import { InboxScopePickers } from "./inbox-scope-pickers.tsx";
import { InboxSummary } from "./inbox-summary.tsx";
import { useInboxSummary } from "./inbox-summary-data.ts";
import { InboxTiles, scrollToInboxSection } from "./inbox-tiles.tsx";
import { handleAskRowKey } from "./row-keys.ts";

type ListedAsk = OperationOutput<"ask.list">["items"][number];

function AskRow({ ask, isTabStop }: { ask: ListedAsk; isTabStop: boolean }) {
  const getTaskHref = useTaskHref();
  const task = useApi("task.show", { id: ask.task });
  return (
    <article
      data-row={ask.task}
      tabIndex={isTabStop ? 0 : -1}
      aria-label={`${ask.task} ${ask.title}`}
      className="@container card -outline-offset-1"
      onKeyDown={(event) => handleAskRowKey(event, ask.task)}
    >
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1.5 border-b px-4 py-2.5">
        <span className="shrink-0 text-faint">{ask.task}</span>
        <h2 className="min-w-0 flex-1 basis-32 font-medium">
          <Link href={getTaskHref(ask.task)} className="line-clamp-2 hover:underline">
            {ask.title}
          </Link>
        </h2>
        {task.data && (
          <span className="flex flex-wrap gap-1 empty:hidden @max-2xl:order-1 @max-2xl:basis-full">
            <AccessBadges card={task.data} />
            <ProgressBadges card={task.data} />
          </span>
        )}
        {task.data && <TaskOwner card={task.data} />}
        <RelativeTime at={ask.at} />
      </div>
      {ask.kind === "review" ? (
        <QueryBoundary query={task}>
          {(task) => <ReviewCard task={task} className="px-4 py-3" />}
        </QueryBoundary>
      ) : (
        <AskCard ask={task.data?.asks.find(({ id }) => id === ask.id) ?? ask} className="px-4 py-3" />
      )}
    </article>
  );
}

function EmptyInboxState({ outOfScopeCount }: { outOfScopeCount: number }) {
  if (useIsOffline()) return <ErrorState error={null} onRetry={requestReconnect} />;
  return (
    <div
      id="no-asks"
      tabIndex={-1}
      className="card mx-auto mb-3 flex scroll-mt-5 outline-none max-w-3xl items-center gap-3 px-4 py-4"
    >
      <CheckCheck className="size-5 text-faint" />
      <div>
        <h2 className="font-semibold">
          {outOfScopeCount > 0 ? "Nothing in this scope needs you" : "Nothing needs you"}
        </h2>
        <p className="text-faint">
          {outOfScopeCount > 0
            ? `${formatCount(outOfScopeCount)} outside it. Widen the scope to answer.`
            : "Questions, permissions and work to review arrive here."}
        </p>
      </div>
    </div>
  );
}

export function InboxPage() {
  const list = useRef<PagedListHandle>(null);
  const scope = useScopeFilters();
  const summary = useInboxSummary(scope);
  const firstPageQuery = useApi("ask.list", { ...scope, offset: 0, limit: LIST_PAGE_SIZE });
  const totalAskCount = useStatus()?.asks;
  const outOfScopeCount =
    (scope.project || scope.agent) && totalAskCount && firstPageQuery.data
      ? totalAskCount - firstPageQuery.data.total
      : 0;
  // Focus moves to the next ask only if the user answered the focused ask in this list. Otherwise a key press could
  // answer an ask that the user did not select.
  const isAnswering = useRef(false);
  const focusFirstAsk = () => list.current?.focusRow(0);
  useShortcuts({ j: focusFirstAsk, ArrowDown: focusFirstAsk });
  return (
    <>
      <PageTitle title="Inbox" />
      <div className="@container flex h-11 shrink-0 items-center gap-2 border-b pr-2 pl-4.5">
        <h1 className="font-semibold">Inbox</h1>
        <p className="flex-1 truncate text-faint">
          {Boolean(totalAskCount) &&
            `${formatCount(totalAskCount ?? 0)} waiting for you${outOfScopeCount > 0 ? `, ${formatCount(outOfScopeCount)} outside scope` : ""}`}
        </p>
        <p className="mr-2 flex @max-4xl:hidden items-center gap-1.5 text-faint text-xs [&>span:not(:first-child)]:ml-2">
          <ShortcutKeys keys="J K" /> move <ShortcutKeys keys="A" /> allow or accept <ShortcutKeys keys="D" />{" "}
          deny <ShortcutKeys keys="R" /> reply
        </p>
        <InboxScopePickers />
      </div>
      <InboxTiles
        data={summary}
        askCount={totalAskCount}
        onPressAsks={() => (firstPageQuery.data?.total ? focusFirstAsk() : scrollToInboxSection("no-asks"))}
      />
      <QueryBoundary query={firstPageQuery}>
        {({ total }) => (
          <PagedList
            ref={list}
            label="Open asks"
            shouldMoveFocus={() => isAnswering.current}
            total={total}
            rowHeight={190}
            className="px-3 pt-3 md:pt-5"
            rowClassName="mx-auto max-w-3xl pb-3"
            getPageQuery={(offset) =>
              createQueryOptions("ask.list", { ...scope, offset, limit: LIST_PAGE_SIZE })
            }
            footer={
              <>
                {total === 0 && <EmptyInboxState outOfScopeCount={outOfScopeCount} />}
                <InboxSummary data={summary} />
              </>
            }
          >
            {(ask, isTabStop) => (
              <div
                onFocusCapture={({ target }) => {
                  if (target.matches("[data-row]")) isAnswering.current = false;
                }}
                onClickCapture={({ target }) => {
                  isAnswering.current = (target as Element).closest("button") !== null;
                }}
                onKeyDownCapture={(event) => {
                  if (isSubmitKey(event) && isTextInput(event.target)) isAnswering.current = true;
                }}
              >
                <AskRow ask={ask} isTabStop={isTabStop} />
              </div>
            )}
          </PagedList>
        )}
      </QueryBoundary>
    </>
  );
}
