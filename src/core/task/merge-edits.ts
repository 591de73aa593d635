/** Three-way merge of the user's edits to a stale copy of a task with the task's current state. */
import { diff3Merge } from "node-diff3";
import type { TaskFields } from "./task-fields.ts";

/** A word-level diff takes quadratic time, so longer text is merged by line. */
const MAX_WORD_MERGE_LENGTH = 10_000;
const MAX_LINE_MERGE_LENGTH = 200_000;

function mergeLists<Item>(base: Item[], ours: Item[], theirs: Item[]): Item[] {
  const [baseKeys, ourKeys, theirKeys] = [base, ours, theirs].map(
    (list) => new Set(list.map((item) => JSON.stringify(item))),
  );
  const hasItem = (keys: Set<string> | undefined, item: Item) => keys?.has(JSON.stringify(item));
  const retainedItems = ours.filter((item) => !hasItem(baseKeys, item) || hasItem(theirKeys, item));
  return [...retainedItems, ...theirs.filter((item) => !hasItem(baseKeys, item) && !hasItem(ourKeys, item))];
}

export function mergeText(base: string, ours: string, theirs: string): { text: string; isClean: boolean } {
  const maxLength = Math.max(base.length, ours.length, theirs.length);
  if (base === theirs || maxLength > MAX_LINE_MERGE_LENGTH) return { text: ours, isClean: base === theirs };
  const tokenize = (text: string) =>
    text.match(maxLength > MAX_WORD_MERGE_LENGTH ? /\n+|[^\n]+/g : /\s*[\p{L}\p{N}]+|\s*\S/gu) ?? [];
  const regions = diff3Merge(tokenize(ours), tokenize(base), tokenize(theirs));
  // A conflict is resolved if one side only appended to the region that the other side changed.
  const resolved = regions.map(({ ok = [], conflict }) => {
    if (!conflict) return ok;
    const { a, o, b } = conflict;
    if (o.every((token, index) => b[index] === token)) return [...a, ...b.slice(o.length)];
    return o.every((token, index) => a[index] === token) ? [...b, ...a.slice(o.length)] : null;
  });
  const tokens = resolved.flatMap((region, index) => region ?? regions[index]?.conflict?.a ?? []);
  return { text: tokens.join(""), isClean: !resolved.includes(null) };
}

/**
 * Merges `changes`, made against `base`, into `current`. On a conflict in the prompt, `changes` wins and `isClean` is
 * false.
 */
export function mergeEdits(base: TaskFields, changes: Partial<TaskFields>, current: TaskFields) {
  const { prompt, labels, needs, criteria } = changes;
  const brief = prompt === undefined ? null : mergeText(base.prompt, prompt, current.prompt);
  const merged: Partial<TaskFields> = {
    ...changes,
    ...(brief && { prompt: brief.text }),
    ...(labels && { labels: mergeLists(base.labels, labels, current.labels) }),
    ...(needs && { needs: mergeLists(base.needs, needs, current.needs) }),
    ...(criteria && { criteria: mergeLists(base.criteria, criteria, current.criteria) }),
  };
  return { merged, isClean: brief?.isClean ?? true };
}
