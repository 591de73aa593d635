import { CheckCheck, ChevronDown, ChevronUp } from "lucide-react";
import { useEffect } from "react";
import { Redirect } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { requestReconnect, useIsOffline } from "../../api/change-stream.ts";
import { createQueryOptions, queryClient, useApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { patchQueries } from "../../api/query-cache.ts";
import { getReviewHref, isReviewing, useReviewRoute } from "../../navigation/review-route.ts";
import { useTaskPanelRoute } from "../../navigation/task-route.ts";
import { LensTabs } from "../../shared/lenses/lens-tabs.tsx";
import { PageTitle } from "../../shared/page-layout.tsx";
import { showAcceptedToast } from "../../task/actions/task-commands.ts";
import type { VerdictOutcome } from "../../task/verdict/use-verdict-form.ts";
import { formatCount } from "../../ui/badge.tsx";
import { IconButton } from "../../ui/controls/button.tsx";
import { ShortcutKeys, useShortcuts } from "../../ui/keyboard-shortcuts.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { ErrorState } from "../../ui/layout/error-state.tsx";
import { showToast } from "../../ui/overlays/toast.tsx";
import { useElementWidth } from "../../ui/use-element-width.ts";
import { ReviewQueue, useReviewQueue } from "./review-queue.tsx";
import { TaskReview } from "./task-review.tsx";

const MIN_WIDTH_FOR_SIDEBAR_PX = 820;
const MIN_WIDTH_FOR_QUEUE_PX = 1080;
/** On the changes tab, the diff's file tree takes precedence over the queue, so the queue needs more width. */
const MIN_WIDTH_FOR_QUEUE_AND_TREE_PX = 1500;

function EmptyReviewQueue() {
  if (useIsOffline()) return <ErrorState error={null} onRetry={requestReconnect} />;
  return (
    <EmptyState
      icon={CheckCheck}
      title="Nothing to review"
      text="Delivered work waits here, with its evidence, for your verdict."
    />
  );
}

/** Prefetches task `id` and its diff, so that the next task renders immediately after a verdict. */
function useTaskPrefetch(id: string | null): void {
  useEffect(() => {
    if (!id) return;
    void queryClient.prefetchQuery(createQueryOptions("task.show", { id }));
    void queryClient.prefetchQuery(createQueryOptions("task.diff", { id }));
  }, [id]);
}

export function ReviewPage() {
  const { id, tab } = useReviewRoute();
  const [containerRef, width] = useElementWidth();
  const { query: queue, currentIndex, total, next, previous, showMore } = useReviewQueue(id);
  const task = useApi("task.show", { id: id ?? "" }, id !== null);
  const isPanelOpen = useTaskPanelRoute() !== null;
  const hasSidebar = width >= MIN_WIDTH_FOR_SIDEBAR_PX;
  const hasQueue = width >= (tab === "changes" ? MIN_WIDTH_FOR_QUEUE_AND_TREE_PX : MIN_WIDTH_FOR_QUEUE_PX);
  const navigateToReview = (targetId: string | null) => targetId && navigate(getReviewHref(targetId, tab));
  useShortcuts({ j: () => navigateToReview(next), k: () => navigateToReview(previous) });
  useTaskPrefetch(next);

  /**
   * Navigates back after an Undo, so that the next verdict applies to the reopened task rather than to its successor.
   */
  function handleUndo(): void {
    const followingId = next ?? previous;
    if (followingId && isReviewing(followingId)) navigateToReview(id);
  }

  function handleVerdict(outcome: VerdictOutcome): void {
    if (outcome === "Accepted" && task.data) showAcceptedToast([task.data], handleUndo);
    else showToast(`${outcome} ${id}.`);
    if (outcome === "Scored") return;
    // Remove the card from the cached queue now, because the response can arrive before the change event.
    patchQueries("board.cards", { column: "review" }, (page) => {
      const items = page.items.filter((card) => card.seq > (task.data?.seq ?? 0) || card.id !== id);
      return { ...page, items, total: page.total - page.items.length + items.length };
    });
    if (isReviewing(id)) navigate(getReviewHref(next ?? previous));
  }

  return (
    <div ref={containerRef} className="flex min-h-0 flex-1 flex-col">
      <PageTitle title={id ? `Review ${id}` : "Review"} />
      <h1 className="sr-only">Review</h1>
      <div className="flex items-center gap-1 border-b px-2.5 py-2">
        <LensTabs />
        {id && hasSidebar && (
          <p className="ml-3 flex items-center gap-1.5 text-faint text-xs [&>span:not(:first-child)]:ml-2">
            <ShortcutKeys keys="J K" /> task <ShortcutKeys keys="E" /> delivery <ShortcutKeys keys="D" /> diff{" "}
            <ShortcutKeys keys="P" /> preview <ShortcutKeys keys="?" /> all keys
          </p>
        )}
        <p className="flex-1 truncate px-1 text-right text-faint text-xs tabular-nums">
          {total > 0 &&
            (currentIndex < 0
              ? `${formatCount(total)} to review`
              : `${currentIndex + 1} of ${formatCount(total)}`)}
        </p>
        {id && (
          <>
            <IconButton
              icon={ChevronUp}
              label="Previous task"
              keys="K"
              isDisabled={!previous}
              onPress={() => navigateToReview(previous)}
            />
            <IconButton
              icon={ChevronDown}
              label="Next task"
              keys="J"
              isDisabled={!next}
              onPress={() => navigateToReview(next)}
            />
          </>
        )}
      </div>
      <div className="flex min-h-0 flex-1">
        {id ? (
          <>
            {hasQueue && queue.data && total > 0 && (
              <ReviewQueue page={queue.data} currentId={id} onShowMore={showMore} />
            )}
            <QueryBoundary query={task}>
              {(task) => <TaskReview key={id} {...{ task, tab, hasSidebar }} onDone={handleVerdict} />}
            </QueryBoundary>
          </>
        ) : (
          <QueryBoundary query={queue}>
            {(page) => {
              if (!next) return <EmptyReviewQueue />;
              const shouldOpenFirstTask =
                hasSidebar && !isPanelOpen && !queue.isStale && !queue.isPlaceholderData;
              return shouldOpenFirstTask ? (
                <Redirect replace to={getReviewHref(next)} />
              ) : (
                <ReviewQueue page={page} currentId={null} onShowMore={showMore} />
              );
            }}
          </QueryBoundary>
        )}
      </div>
    </div>
  );
}
