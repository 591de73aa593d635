import { navigate } from "wouter/use-browser-location";
import { isLensPath } from "./board-view.ts";

let savedFilterQuery = "";

/**
 * Appends the board's most recent query string if `href` is a lens, so that filters persist across visits to other
 * screens.
 */
export function getScreenHref(href: string): string {
  if (isLensPath(location.pathname)) savedFilterQuery = location.search;
  return isLensPath(href) ? href + savedFilterQuery : href;
}

export function navigateToScreen(href: string): void {
  navigate(getScreenHref(href));
}
