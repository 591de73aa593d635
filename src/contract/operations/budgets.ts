import { z } from "zod";
import { usageSchema } from "../../core/task/task-schemas.ts";
import { RUN_PURPOSES } from "../../core/task/vocabulary.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { emptyInputSchema, taskIdParamsSchema } from "../schemas/input-schemas.ts";
import { spendSchema } from "../views/admission.ts";
import { serverStatusSchema } from "../views/server.ts";

export const budgetOperations = {
  pause: defineOperation({
    summary: "Interrupt every agent and hold the queue, across restarts, until resumed",
    route: "POST /pause",
    input: emptyInputSchema,
    output: serverStatusSchema,
  }),
  resume: defineOperation({
    summary: "Let the agents and the queue go on",
    route: "POST /resume",
    input: emptyInputSchema,
    output: serverStatusSchema,
  }),
  spend: defineOperation({
    summary: "Show cost and tokens by day and agent, the latest day first",
    route: "GET /spend",
    input: z.strictObject({
      days: z.number().int().min(1).max(3660).default(7).describe("How many days with any spend"),
    }),
    output: createPageSchema(
      spendSchema.extend({ day: z.string(), agents: z.array(spendSchema.extend({ agent: z.string() })) }),
    ),
  }),
  "task.runs": defineOperation({
    summary: "List a task's runs, with what each used",
    route: "GET /tasks/{id}/runs",
    args: ["id"],
    input: taskIdParamsSchema,
    output: createPageSchema(
      z.object({
        id: z.string(),
        agent: z.string(),
        purpose: z.enum(RUN_PURPOSES),
        startedAt: z.string(),
        endedAt: z.string().nullable(),
        outcome: z.string().nullable(),
        usage: usageSchema.nullable(),
      }),
    ),
  }),
};
