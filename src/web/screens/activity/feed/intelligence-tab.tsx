import { Link } from "wouter";
import type { FeedCategory } from "../../../../core/history/activity.ts";
import { useFreshLiveApi } from "../../../api/list-queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { INDEX_TIMEOUT_SECONDS, IndexingNotice } from "../../../shared/search/indexing-notice.tsx";
import { formatCount } from "../../../ui/badge.tsx";
import { PageSection } from "../../../ui/layout/page-section.tsx";
import { EmptySectionMessage } from "../../../ui/lists/empty-section-message.tsx";
import { FeedRows } from "./feed-rows.tsx";

const MAX_ITEM_COUNT = 5;

function LatestItemsSection({
  category,
  title,
  emptyMessage,
}: {
  category: FeedCategory;
  title: string;
  emptyMessage: string;
}) {
  const feedQuery = useFreshLiveApi("activity.feed", {
    category: [category],
    limit: MAX_ITEM_COUNT,
    wait: INDEX_TIMEOUT_SECONDS,
  });
  return (
    <PageSection title={title} action={<IndexingNotice result={feedQuery.data} />}>
      <QueryBoundary query={feedQuery}>
        {({ items, total }) => (
          <>
            {total === 0 ? (
              <EmptySectionMessage>{emptyMessage}</EmptySectionMessage>
            ) : (
              <FeedRows items={items} />
            )}
            {total > items.length && (
              <Link
                href={`/activity?category=${category}`}
                className="block px-4 py-2 text-faint hover:text-ink"
              >
                +{formatCount(total - items.length)} more
              </Link>
            )}
          </>
        )}
      </QueryBoundary>
    </PageSection>
  );
}

export function IntelligenceTab() {
  return (
    <>
      <LatestItemsSection
        category="learnings"
        title="Latest learnings"
        emptyMessage="Your comments on results become learnings."
      />
      <LatestItemsSection
        category="awareness"
        title="Awareness"
        emptyMessage="Nothing is overdue, stale, unmerged or near its cap."
      />
      <LatestItemsSection
        category="reviews"
        title="Latest reviews"
        emptyMessage="Nothing has come up for review yet."
      />
    </>
  );
}
