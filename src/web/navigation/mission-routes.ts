import { useLocation, useSearch } from "wouter";
import type { MissionPage } from "../../core/missions/stages.ts";
import { getScreenPath } from "./task-route.ts";

export const MISSION_TABS = ["overview", "terminals", "timeline", "files", "digests"] as const;
export type MissionTab = (typeof MISSION_TABS)[number];

export type SharedMissionPage = MissionPage | "digests";

export const SHARED_PAGE_TITLES: Record<SharedMissionPage, string> = {
  directives: "Directives",
  context: "Strategic context",
  log: "Missions log",
  digests: "Digests",
};

export interface MissionRoute {
  page: SharedMissionPage | null;
  name: string | null;
  tab: MissionTab;
  /** Path of the document open in the Files tab, or null for the dossier. */
  document: string | null;
}

/**
 * Appends `extraParameters` and the current `project` parameters to `path`, so that navigation preserves the project
 * filter.
 */
export function withProjectParameter(path: string, extraParameters: Record<string, string> = {}): string {
  const projects = new URLSearchParams(location.search).getAll("project").map((name) => ["project", name]);
  const search = new URLSearchParams([...Object.entries(extraParameters), ...projects]);
  return search.size > 0 ? `${path}?${search}` : path;
}

/** The underscore prefix avoids collisions, because a mission name cannot start with an underscore. */
export function getSharedPageHref(page: SharedMissionPage): string {
  return withProjectParameter(`/missions/_${page}`);
}

export function getMissionPath(name: string, tab: MissionTab = "overview"): string {
  return `/missions/${encodeURIComponent(name)}${tab === "overview" ? "" : `/${tab}`}`;
}

export function getMissionHref(name: string, tab?: MissionTab): string {
  return withProjectParameter(getMissionPath(name, tab));
}

export function getDocumentHref(name: string, document: string): string {
  return withProjectParameter(getMissionPath(name, "files"), { document });
}

function decodePathSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export function useMissionRoute(): MissionRoute {
  useLocation();
  useSearch();
  const [firstSegment = "", secondSegment] = getScreenPath(location.pathname).split("/").slice(2);
  const page =
    (Object.keys(SHARED_PAGE_TITLES) as SharedMissionPage[]).find(
      (candidate) => firstSegment === `_${candidate}`,
    ) ?? null;
  return {
    page,
    name: firstSegment && !page ? decodePathSegment(firstSegment) : null,
    tab: MISSION_TABS.find((candidate) => candidate === secondSegment) ?? "overview",
    document: new URLSearchParams(location.search).get("document"),
  };
}
