import { useLocation, useSearch } from "wouter";
import { navigate } from "wouter/use-browser-location";

type ParameterChanges = Record<string, string | number | readonly string[] | undefined>;

/**
 * Reads the URL's query parameters. Empty or disallowed values are ignored and `offset` is clamped, so a malformed link
 * still renders.
 */
export function useSearchParameters() {
  useLocation();
  useSearch();
  const parameters = new URLSearchParams(location.search);
  const getAll = (name: string) => parameters.getAll(name).filter(Boolean);
  return {
    getAll,
    getFirst: (name: string): string | undefined => getAll(name)[0],
    getAllowedValues: <Value extends string>(name: string, allowedValues: readonly Value[]) =>
      allowedValues.filter((value) => getAll(name).includes(value)),
    offset: Math.min(Math.max(0, Math.floor(Number(parameters.get("offset"))) || 0), 1e9),
  };
}

/** Returns the current URL with `changes` applied. Resets `offset` unless `changes` sets it. */
export function buildHrefWithParameters(changes: ParameterChanges): string {
  const parameters = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries({ offset: undefined, ...changes })) {
    parameters.delete(name);
    for (const item of [value || []].flat()) parameters.append(name, String(item));
  }
  return location.pathname + (parameters.size > 0 ? `?${parameters}` : "");
}

export function updateSearchParameters(changes: ParameterChanges, replace = false): void {
  navigate(buildHrefWithParameters(changes), { replace });
}
