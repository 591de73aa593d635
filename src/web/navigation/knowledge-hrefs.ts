export function getKnowledgeSetHref(set: string, parameters: Record<string, string> = {}): string {
  const query = String(new URLSearchParams(parameters));
  return `/knowledge/${encodeURIComponent(set)}${query && `?${query}`}`;
}

/** Passes `note` as a query parameter, because a path segment such as T-12 would open the task panel. */
export function getNoteHref(set: string, note: string): string {
  return getKnowledgeSetHref(set, { note });
}
