import type { Page } from "../../contract/pagination/page.ts";
import type { Card } from "../../contract/views/tasks.ts";
import { formatTable, indentText, type TableRow } from "./table.ts";
import { formatTaskRemarks } from "./tasks.ts";

export function formatSection<Item>(
  title: string,
  { items, total }: Page<Item>,
  toRow: (item: Item) => TableRow,
): string | false {
  const overflowHint = total > items.length ? `\n+${total - items.length} more` : "";
  return total > 0 && `${title}\n${indentText(formatTable(items.map(toRow)) + overflowHint)}`;
}

export const toCardRow = (card: Card): TableRow => [
  card.id,
  card.state,
  card.agent,
  [card.title, formatTaskRemarks(card)].filter(Boolean).join(": "),
];
