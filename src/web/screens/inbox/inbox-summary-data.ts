import { useState } from "react";
import { useLiveList } from "../../api/list-queries.ts";
import type { ScopeFilters } from "../../navigation/scope-filters.ts";
import { useLastVisit } from "./last-visit.ts";

const INITIAL_ROW_COUNT = 5;
const ROW_COUNT_INCREMENT = 20;

export const INBOX_SECTION_TITLES = {
  since: "Since you were last here",
  queue: "Global queue",
  mentions: "Mentions",
  flags: "Flags",
  decisions: "Latest decisions",
  learnings: "Learnings",
  awareness: "Awareness",
  active: "Active work",
  upcoming: "Upcoming reviews",
};
export type InboxSectionName = keyof typeof INBOX_SECTION_TITLES;

export function useInboxSummary(scope: ScopeFilters) {
  const since = useLastVisit();
  const [limits, setLimits] = useState<Partial<Record<InboxSectionName, number>>>({});
  const getLimit = (section: InboxSectionName) => limits[section] ?? INITIAL_ROW_COUNT;
  const feedFilter = {
    wait: 0,
    project: scope.project ? [scope.project] : undefined,
    agent: scope.agent ? [scope.agent] : undefined,
  };
  return {
    getLimit,
    showMore: (section: InboxSectionName) =>
      setLimits({ ...limits, [section]: getLimit(section) + ROW_COUNT_INCREMENT }),
    summaryQuery: useLiveList("inbox.show", {
      ...scope,
      since,
      limit: Math.max(INITIAL_ROW_COUNT, ...Object.values(limits)),
    }),
    mentions: useLiveList("mention.list", { ...scope, limit: getLimit("mentions") }),
    flags: useLiveList("activity.feed", {
      ...feedFilter,
      since,
      flags: true,
      limit: getLimit("flags"),
    }),
    decisions: useLiveList("activity.feed", {
      ...feedFilter,
      decisions: true,
      limit: getLimit("decisions"),
    }),
    learnings: useLiveList("learning.list", { ...scope, limit: getLimit("learnings") }),
  };
}
export type InboxSummaryData = ReturnType<typeof useInboxSummary>;
