import { ScrollText } from "lucide-react";
import { Link } from "wouter";
import { useUncachedApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { getMissionHref } from "../../../navigation/mission-routes.ts";
import { EmptyState } from "../../../ui/layout/empty-state.tsx";
import { ShowEarlierButton, useExpandableLimit } from "../../../ui/lists/timeline.tsx";
import { Markdown } from "../../../ui/text/markdown.tsx";

const PAGE_SIZE = 20;

export function DigestList({ mission }: { mission?: string }) {
  const [limit, showEarlier] = useExpandableLimit(PAGE_SIZE);
  const digestsQuery = useUncachedApi("mission.digests", { mission, limit });
  return (
    <QueryBoundary query={digestsQuery}>
      {({ items, total }) =>
        total === 0 ? (
          <EmptyState
            icon={ScrollText}
            title="No digest yet"
            text="When a fleet comes to rest, a short account of its run is kept here."
          />
        ) : (
          <div className="grid max-w-3xl grid-cols-1 gap-3">
            {items.map((digest) => (
              <article
                key={`${digest.mission}/${digest.path}`}
                className="card grid grid-cols-1 gap-2 px-4 py-3"
              >
                {!mission && (
                  <Link href={getMissionHref(digest.mission)} className="link justify-self-start text-xs">
                    {digest.mission}
                  </Link>
                )}
                <Markdown text={digest.text} />
              </article>
            ))}
            <ShowEarlierButton
              hiddenCount={total - items.length}
              className="justify-self-center"
              onPress={showEarlier}
            />
          </div>
        )
      }
    </QueryBoundary>
  );
}
