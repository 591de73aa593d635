import { useLocation, useSearch } from "wouter";
import { navigate } from "wouter/use-browser-location";

export const PANEL_TABS = ["chat", "changes", "brief", "timeline", "learnings", "terminal"] as const;
export type PanelTab = (typeof PANEL_TABS)[number];

const TASK_SUFFIX_PATTERN = /\/(t-\d+)(?:\/(\w+))?\/?$/i;

/** Returns `path` without its task panel suffix, which is the path of the underlying screen. */
export function getScreenPath(path: string): string {
  return path.replace(TASK_SUFFIX_PATTERN, "") || "/";
}

/** Returns the URL that opens the panel of task `id` beside the current screen, preserving the board's filters. */
export function getTaskHref(id: string, tab: PanelTab = "chat"): string {
  const screenPath = getScreenPath(location.pathname).replace(/^\/(welcome|settings.*)?$/, "/board");
  return `${screenPath}/${id}/${tab}${location.search}`;
}

/** Returns `getTaskHref`, and re-renders the calling component when the URL changes so that its links stay current. */
export function useTaskHref(): typeof getTaskHref {
  useLocation();
  useSearch();
  return getTaskHref;
}

export function openTaskPanel(id: string, tab?: PanelTab): void {
  navigate(getTaskHref(id, tab));
}

export function parseTaskPath(path: string): { id: string; tab: PanelTab } | null {
  const [, id, tab] = TASK_SUFFIX_PATTERN.exec(path) ?? [];
  return id ? { id: id.toUpperCase(), tab: PANEL_TABS.find((name) => name === tab) ?? "chat" } : null;
}

export function useTaskPanelRoute() {
  return parseTaskPath(useLocation()[0]);
}

export function closeTaskPanel(): void {
  const openedTask = parseTaskPath(location.pathname);
  if (!openedTask) return;
  navigate(getScreenPath(location.pathname) + location.search);
  // On a small screen, the row is hidden behind the panel until the next frame and cannot receive focus before then.
  requestAnimationFrame(() =>
    document.querySelector<HTMLElement>(`[data-row="${CSS.escape(openedTask.id)}"]`)?.focus(),
  );
}
