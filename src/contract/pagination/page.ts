import { z } from "zod";

export function createPageSchema<Item extends z.ZodType>(itemSchema: Item) {
  return z.object({
    items: z.array(itemSchema),
    total: z.number(),
    next: z.number().nullable().describe("The offset of the next page, or null after the last"),
  });
}

export interface Page<Item> {
  items: Item[];
  total: number;
  next: number | null;
}
