/**
 * Returns the label of a rewind point. Kept in a separate file so that the browser bundle does not include the event
 * replay code.
 */
export function describeRewindPoint({ turn, commit }: { turn: number | null; commit: string }): string {
  if (turn === null) return `the work set aside as ${commit.slice(0, 7)}`;
  return turn === 0 ? "the start" : `the end of turn ${turn}`;
}
