import { Folder, Search as SearchIcon, SearchX } from "lucide-react";
import { Link } from "wouter";
import type { OperationOutput } from "../../../contract/index.ts";
import type { SearchHit } from "../../../contract/operations/search.ts";
import { SEARCH_HIT_KINDS, type SearchHitKind } from "../../../core/history/activity.ts";
import { useFreshLiveApi } from "../../api/list-queries.ts";
import { useProjects } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import {
  buildHrefWithParameters,
  updateSearchParameters,
  useSearchParameters,
} from "../../navigation/search-parameters.ts";
import { UrlPager } from "../../navigation/url-pager.tsx";
import { PageLayout } from "../../shared/page-layout.tsx";
import { INDEX_TIMEOUT_SECONDS, IndexingNotice } from "../../shared/search/indexing-notice.tsx";
import { formatHitLocation, getHitHref, HIT_KIND_METADATA } from "../../shared/search/search-hits.ts";
import { SearchSnippet } from "../../shared/search/search-snippet.tsx";
import { TaskStatePill } from "../../task/indicators/task-indicators.tsx";
import { formatCount } from "../../ui/badge.tsx";
import { OptionalPicker, toPickerOptions } from "../../ui/controls/picker.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { Tabs } from "../../ui/layout/tabs.tsx";
import { useRowNavigation } from "../../ui/lists/use-row-navigation.ts";
import { RelativeTime } from "../../ui/text/time.tsx";

const PAGE_SIZE = 30;

function HitRow({ hit }: { hit: SearchHit }) {
  const { icon: Icon } = HIT_KIND_METADATA[hit.kind];
  // The snippet of a one-line task equals its title, so render that text only once.
  const isSnippetTitle = hit.snippet === hit.title;
  return (
    <li>
      <Link
        href={getHitHref(hit)}
        data-row={hit.task ?? hit.key}
        className="flex gap-3 px-4 py-2.5 -outline-offset-2 hover:bg-well"
      >
        <Icon className="mt-0.5 text-faint" />
        <span className="min-w-0 flex-1">
          <span className="flex items-baseline gap-3">
            <span className="min-w-0 flex-1 truncate font-medium">
              {isSnippetTitle ? <SearchSnippet hit={hit} /> : hit.title}
            </span>
            <RelativeTime at={hit.at} />
          </span>
          {!isSnippetTitle && <SearchSnippet hit={hit} className="line-clamp-2 text-soft" />}
          <span className="mt-0.5 flex items-center gap-2.5 text-faint text-xs">
            <span className="truncate">
              {[formatHitLocation(hit), hit.project].filter(Boolean).join(" · ")}
            </span>
            {hit.state && hit.kind === "task" && <TaskStatePill card={{ state: hit.state }} />}
          </span>
        </span>
      </Link>
    </li>
  );
}

function KindTabs({
  counts,
  kind,
}: Pick<OperationOutput<"search">, "counts"> & { kind: SearchHitKind | undefined }) {
  const createTab = (value: SearchHitKind | undefined, label: string, count: number) => ({
    label,
    href: buildHrefWithParameters({ kind: value }),
    isCurrent: value === kind,
    badge: <span className="font-normal text-faint text-xs tabular-nums">{formatCount(count)}</span>,
  });
  const visibleKinds = SEARCH_HIT_KINDS.filter((value) => counts[value] > 0 || value === kind);
  const total = visibleKinds.reduce((sum, value) => sum + counts[value], 0);
  const tabs = [
    createTab(undefined, "All", total),
    ...visibleKinds.map((value) => createTab(value, HIT_KIND_METADATA[value].pluralLabel, counts[value])),
  ];
  return visibleKinds.length > 0 && <Tabs label="Kinds" tabs={tabs} className="flex-wrap" />;
}

export function SearchPage() {
  useRowNavigation();
  const { getFirst, getAllowedValues, offset } = useSearchParameters();
  const [query = "", project, kinds] = [
    getFirst("query"),
    getFirst("project"),
    getAllowedValues("kind", SEARCH_HIT_KINDS).slice(0, 1),
  ];
  const projects = useProjects().map(({ name }) => name);
  const hasQuery = query.trim() !== "";
  const input = { query, project, kind: kinds, limit: PAGE_SIZE, offset, wait: INDEX_TIMEOUT_SECONDS };
  const searchQuery = useFreshLiveApi("search", input, hasQuery);
  return (
    <PageLayout
      title="Search"
      text="Tasks, messages, events, mission documents, delivered files, learnings and knowledge."
    >
      <div className="grid grid-cols-1 gap-3">
        <div className="flex items-center gap-2">
          <input
            type="search"
            aria-label="Search everything"
            placeholder="Search everything"
            // biome-ignore lint/a11y/noAutofocus: the search field is the screen's primary control
            autoFocus
            maxLength={500}
            value={query}
            onChange={(event) => updateSearchParameters({ query: event.target.value }, true)}
            onKeyDown={(event) => {
              if (event.key !== "ArrowDown" || event.nativeEvent.isComposing) return;
              event.preventDefault();
              document.querySelector<HTMLElement>("[data-row]")?.focus();
            }}
            className="input h-9 flex-1 text-base"
          />
          {(projects.length > 1 || project) && (
            <OptionalPicker
              label="Project"
              emptyLabel="Everywhere"
              icon={Folder}
              options={toPickerOptions(projects)}
              value={project ?? null}
              onChange={(next) => updateSearchParameters({ project: next ?? undefined })}
            />
          )}
        </div>
        {hasQuery ? (
          <QueryBoundary query={searchQuery}>
            {({ items, total, counts, catchingUp }) => (
              <>
                <KindTabs counts={counts} kind={kinds[0]} />
                <IndexingNotice result={searchQuery.data} />
                {total === 0 && !catchingUp && (
                  <EmptyState
                    icon={SearchX}
                    title="Nothing matches"
                    text="All the words must occur. Try fewer, or the beginning of one."
                  />
                )}
                <ul aria-label="Results" className="card divide-y empty:hidden">
                  {items.map((hit) => (
                    <HitRow key={hit.key} hit={hit} />
                  ))}
                </ul>
                <UrlPager size={PAGE_SIZE} total={total} />
              </>
            )}
          </QueryBoundary>
        ) : (
          <EmptyState
            icon={SearchIcon}
            title="Type to search"
            text={'Case and accents do not matter. Put "words in quotes" to find them together.'}
          />
        )}
      </div>
    </PageLayout>
  );
}
