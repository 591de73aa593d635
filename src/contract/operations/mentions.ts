import { z } from "zod";
import { resourceNameSchema, taskIdInputSchema } from "../../core/task/field-inputs.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { paginationShape, scopeFilterShape, taskIdParamsSchema } from "../schemas/input-schemas.ts";
import { mentionViewSchema } from "../views/mentions.ts";
import { taskViewSchema } from "../views/tasks.ts";

export const mentionOperations = {
  "mention.list": defineOperation({
    summary: "List the mentions that are pending, or all those of one task",
    route: "GET /mentions",
    input: z.strictObject({
      ...scopeFilterShape,
      task: taskIdInputSchema.optional().describe("All of this task's"),
      ...paginationShape,
    }),
    output: createPageSchema(mentionViewSchema),
  }),
  "mention.dismiss": defineOperation({
    summary: "Mark a task's pending mentions of an agent as seen, so that they wake nobody",
    route: "POST /tasks/{id}/mentions/dismiss",
    args: ["id", "agent"],
    input: taskIdParamsSchema.extend({ agent: resourceNameSchema }),
    output: taskViewSchema,
  }),
};
