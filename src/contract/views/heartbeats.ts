import { z } from "zod";

export const pulseSchema = z.object({
  at: z.string(),
  outcome: z.enum(["idle", "deferred", "dispatched"]),
  reason: z.string(),
  /** Id of the task that the pulse started, or null if no task was started. */
  task: z.string().nullable(),
  /** Whether the user triggered the pulse manually. */
  byHand: z.boolean(),
});
export type Pulse = z.infer<typeof pulseSchema>;

export const heartbeatViewSchema = z.object({
  name: z.string(),
  enabled: z.boolean(),
  minutes: z.number(),
  next: z.string().nullable(),
  last: pulseSchema.nullable(),
  /** Number of tasks that the heartbeat started today. */
  today: z.number(),
  dailyCap: z.number(),
});
export type HeartbeatView = z.infer<typeof heartbeatViewSchema>;
