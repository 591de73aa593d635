import { z } from "zod";
import { chatEntrySchema } from "../../core/history/transcript.ts";
import { settingsSchema } from "../../core/settings/settings.ts";
import { taskEventSchema } from "../../core/task/events.ts";
import { usageLimitSchema } from "../../core/task/task-schemas.ts";
import { BOARD_COLUMNS } from "../../core/task/vocabulary.ts";
import { holdSchema, spendSchema } from "./admission.ts";
import { agentViewSchema } from "./agents.ts";
import { environmentViewSchema, projectViewSchema } from "./projects.ts";
import { scheduleViewSchema } from "./schedules.ts";
import { cardSchema } from "./tasks.ts";

export const fileProblemSchema = z.object({ file: z.string(), line: z.number(), message: z.string() });
export type FileProblem = z.infer<typeof fileProblemSchema>;

export const serverStatusSchema = z.object({
  url: z.string(),
  pid: z.number(),
  version: z.string(),
  home: z.string(),
  demo: z.boolean(),
  running: z.number(),
  queued: z.number(),
  /** Number of open asks, which is the size of the inbox. */
  asks: z.number(),
  /**
   * Counts of agents with an enabled heartbeat (`heartbeats`), open tasks (`open`) and pending mentions (`mentions`).
   */
  heartbeats: z.number(),
  open: z.number(),
  mentions: z.number(),
  /** Number of files in the store that could not be read. */
  problems: z.number(),
  /** The hold that blocks all dispatch, or null if there is none. */
  hold: holdSchema.nullable(),
  limits: z.array(usageLimitSchema),
  today: spendSchema,
});
export type ServerStatus = z.infer<typeof serverStatusSchema>;

/** A message on the `/api/v1/events` stream. */
export const changeMessageSchema = z.discriminatedUnion("type", [
  /** `from` is the card's previous column, or null for a new task. */
  z.object({ type: z.literal("task"), task: cardSchema, from: z.enum(BOARD_COLUMNS).nullable() }),
  z.object({ type: z.literal("task-removed"), id: z.string(), from: z.enum(BOARD_COLUMNS) }),
  z.object({ type: z.literal("timeline"), id: z.string(), events: z.array(taskEventSchema) }),
  z.object({ type: z.literal("chat"), id: z.string(), entries: z.array(chatEntrySchema) }),
  z.object({ type: z.literal("activity"), id: z.string(), activity: z.string().nullable() }),
  z.object({ type: z.literal("status"), status: serverStatusSchema }),
  z.object({ type: z.literal("projects"), items: z.array(projectViewSchema) }),
  z.object({ type: z.literal("agents"), items: z.array(agentViewSchema) }),
  z.object({ type: z.literal("environments"), items: z.array(environmentViewSchema) }),
  z.object({ type: z.literal("schedules"), items: z.array(scheduleViewSchema) }),
  z.object({ type: z.literal("problems"), items: z.array(fileProblemSchema) }),
  z.object({ type: z.literal("settings"), settings: settingsSchema }),
  /** Cached results of the listed `operations` may be out of date. */
  z.object({ type: z.literal("stale"), operations: z.array(z.string()) }),
  /**
   * The first message of every stream. If `resumed` is false, changes may have been missed and the client must refetch
   * its data.
   */
  z.object({ type: z.literal("connected"), resumed: z.boolean() }),
]);
export type ChangeMessage = z.infer<typeof changeMessageSchema>;
