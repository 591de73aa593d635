/** Strips the "T-" prefix from `id`, because a task id in the path would open the task panel. */
export function getComparisonHref(id: string): string {
  return `/compare/${id.replace("T-", "")}`;
}
