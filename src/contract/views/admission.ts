import { z } from "zod";
import { usageSchema } from "../../core/task/task-schemas.ts";

export const holdSchema = z.object({
  kind: z.enum(["paused", "budget", "limit", "config", "worker"]),
  reason: z.string(),
  /** Time at which the hold expires, or null if the hold does not expire automatically. */
  until: z.string().nullable(),
});
export type Hold = z.infer<typeof holdSchema>;

export const spendSchema = usageSchema.extend({
  unpriced: z.number().describe("Tokens whose cost is unknown, and so not in `cost`"),
});
export type Spend = z.infer<typeof spendSchema>;
