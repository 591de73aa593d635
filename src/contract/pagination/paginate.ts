import type { Page } from "./page.ts";

/** Returns the page of `items`, which start at `offset` in a list of `total` items. */
export function createPage<Item>(items: Item[], total: number, offset: number): Page<Item> {
  const end = offset + items.length;
  return { items, total, next: end < total ? end : null };
}

export function paginateItems<Item>(
  items: Item[],
  { limit, offset } = { limit: items.length, offset: 0 },
): Page<Item> {
  return createPage(items.slice(offset, offset + limit), items.length, offset);
}
