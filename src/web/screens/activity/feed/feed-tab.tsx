import { Activity, Bot, CircleDot, Folder, Layers, X } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import { FEED_CATEGORIES, FEED_STATUS_LABELS, FEED_STATUSES } from "../../../../core/history/activity.ts";
import { useFreshLiveApi } from "../../../api/list-queries.ts";
import { useAgents, useProjects } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { updateSearchParameters, useSearchParameters } from "../../../navigation/search-parameters.ts";
import { UrlPager } from "../../../navigation/url-pager.tsx";
import { INDEX_TIMEOUT_SECONDS, IndexingNotice } from "../../../shared/search/indexing-notice.tsx";
import { capitalizeText } from "../../../task/labels.ts";
import { Button } from "../../../ui/controls/button.tsx";
import { MultiPicker, toPickerOptions } from "../../../ui/controls/picker.tsx";
import { EmptyState } from "../../../ui/layout/empty-state.tsx";
import { FeedRows } from "./feed-rows.tsx";

const PAGE_SIZE = 50;

export function FeedTab() {
  const { getAll, getFirst, getAllowedValues, offset } = useSearchParameters();
  const [agents, projects] = [useAgents(), useProjects()];
  const filter = {
    category: getAllowedValues("category", FEED_CATEGORIES),
    status: getAllowedValues("status", FEED_STATUSES),
    agent: getAll("agent"),
    project: getAll("project"),
  };
  const exclusiveFilter = (["flags", "decisions"] as const).find((name) => getFirst(name) === "true");
  const feedQuery = useFreshLiveApi("activity.feed", {
    ...filter,
    ...(exclusiveFilter && { [exclusiveFilter]: true }),
    limit: PAGE_SIZE,
    offset,
    wait: INDEX_TIMEOUT_SECONDS,
  });
  const isFiltered = exclusiveFilter !== undefined || offset > 0 || Object.values(filter).flat().length > 0;
  const pickers = [
    {
      name: "category",
      icon: Layers,
      options: FEED_CATEGORIES.map((value) => ({ value, label: capitalizeText(value) })),
    },
    {
      name: "status",
      icon: CircleDot,
      options: FEED_STATUSES.map((value) => ({ value, label: FEED_STATUS_LABELS[value] })),
    },
    { name: "agent", icon: Bot, options: toPickerOptions(agents.map(({ name }) => name)) },
    { name: "project", icon: Folder, options: toPickerOptions(projects.map(({ name }) => name)) },
  ] as const;
  return (
    <div className="grid grid-cols-1 gap-3">
      <div className="flex flex-wrap items-center gap-1.5">
        {pickers.map(({ name, icon, options }) => (
          <MultiPicker<string>
            key={name}
            label={capitalizeText(name)}
            icon={icon}
            options={options}
            selected={filter[name]}
            onChange={(values) => updateSearchParameters({ [name]: values })}
          />
        ))}
        {exclusiveFilter && (
          <Button icon={X} onPress={() => updateSearchParameters({ [exclusiveFilter]: undefined })}>
            Only {exclusiveFilter}
          </Button>
        )}
        <span className="flex-1" />
        <UrlPager size={PAGE_SIZE} total={feedQuery.data?.total ?? 0} />
      </div>
      <IndexingNotice result={feedQuery.data} />
      <QueryBoundary query={feedQuery}>
        {({ items, catchingUp }) =>
          items.length > 0 ? (
            <section aria-label="Feed" className="card">
              <FeedRows items={items} />
            </section>
          ) : catchingUp ? null : isFiltered ? (
            <EmptyState icon={Activity} title="Nothing matches" text="No activity fits these filters.">
              <Button onPress={() => navigate("/activity")}>Clear the filters</Button>
            </EmptyState>
          ) : (
            <EmptyState
              icon={Activity}
              title="Nothing has happened yet"
              text="Runs, asks, checks and reviews show here."
            />
          )
        }
      </QueryBoundary>
    </div>
  );
}
