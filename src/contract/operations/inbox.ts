import { z } from "zod";
import { usageLimitSchema } from "../../core/task/task-schemas.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { nameParamsSchema, paginationShape, scopeFilterShape } from "../schemas/input-schemas.ts";
import { spendSchema } from "../views/admission.ts";
import { agentViewSchema } from "../views/agents.ts";
import { heartbeatViewSchema } from "../views/heartbeats.ts";
import { awarenessItemSchema } from "../views/inbox.ts";
import { cardSchema } from "../views/tasks.ts";

export const inboxOperations = {
  "inbox.show": defineOperation({
    summary: "Show the brief: what needs you, what has happened, the queue, and what to be aware of",
    route: "GET /inbox",
    input: z.strictObject({
      ...scopeFilterShape,
      since: z
        .union(
          [z.iso.datetime({ offset: true }), z.iso.date()],
          "Write the time as 2027-01-31T09:00:00Z, or a date alone.",
        )
        .optional()
        .describe("When you were last here; else a day ago"),
      limit: paginationShape.limit.unwrap().default(5).describe("Rows from each section"),
    }),
    output: z.object({
      /** Number of open asks within the requested scope, and in total. */
      needsYou: z.object({ inScope: z.number(), total: z.number() }),
      since: createPageSchema(cardSchema).extend({
        at: z.string(),
        statuses: z.record(z.string(), z.number()),
      }),
      /** The entire queue regardless of scope, because all queued tasks share the same slots. */
      queue: createPageSchema(cardSchema.extend({ outsideScope: z.boolean() })).extend({
        running: z.number(),
        queued: z.number(),
        outside: z.number(),
      }),
      awareness: createPageSchema(awarenessItemSchema),
      active: createPageSchema(cardSchema),
      /** In-progress tasks that will need the user's review, ordered by how soon they are expected to reach review. */
      upcoming: createPageSchema(cardSchema),
    }),
  }),
  "awareness.list": defineOperation({
    summary:
      "List spend past 80% of a cap, predicted conflicts, overdue or stale work, and accepted work left unmerged",
    route: "GET /awareness",
    input: z.strictObject({ ...scopeFilterShape, ...paginationShape }),
    output: createPageSchema(awarenessItemSchema),
  }),
  "agent.show": defineOperation({
    summary: "Show an agent: what it does and waits on, its last output, scores and cost",
    route: "GET /agents/{name}",
    args: ["name"],
    input: nameParamsSchema,
    output: agentViewSchema.extend({
      doing: createPageSchema(cardSchema),
      waiting: createPageSchema(cardSchema),
      lastOutput: z
        .object({ task: z.string(), title: z.string(), at: z.string(), summary: z.string() })
        .nullable(),
      limit: usageLimitSchema.nullable(),
      /** Human-readable description of where the agent runs. */
      place: z.string(),
      done: z.number(),
      scored: z.number(),
      score: z.number().nullable(),
      today: spendSchema,
      week: spendSchema,
      teams: z.array(z.string()),
      checkIn: heartbeatViewSchema,
    }),
  }),
};
