import { useSearchParams } from "wouter";

export interface ScopeFilters {
  project?: string;
  agent?: string;
}

/** Returns the project and agent filters from the URL. */
export function useScopeFilters(): ScopeFilters {
  const [search] = useSearchParams();
  return { project: search.get("project") || undefined, agent: search.get("agent") || undefined };
}

export function useScopeFilterSetter() {
  const [, setSearch] = useSearchParams();
  return (key: keyof ScopeFilters, value: string | null) =>
    setSearch((search) => {
      if (value) search.set(key, value);
      else search.delete(key);
      return search;
    });
}
