import { z } from "zod";
import { chatEntrySchema } from "../../core/history/transcript.ts";
import { pickTemplateFields } from "../../core/schedules/schedule.ts";
import { taskEventSchema } from "../../core/task/events.ts";
import { createLineSchema } from "../../core/task/field-inputs.ts";
import { taskFieldInputShape } from "../../core/task/task-fields.ts";
import { attachmentSchema } from "../../core/task/task-schemas.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import {
  confirmFlagSchema,
  createTextSchema,
  paginationShape,
  taskIdParamsSchema,
  uploadListSchema,
} from "../schemas/input-schemas.ts";
import { taskDiffSchema } from "../views/diffs.ts";
import { taskViewSchema } from "../views/tasks.ts";
import { FULL_ACCESS_WARNING } from "../warnings.ts";

// The API reference and the CLI's help list `criteria` after `labels`.
const { title, project, agent, permission, mode, review, priority, labels, ...remainingFieldShape } =
  taskFieldInputShape;

export const editableTaskShape = {
  ...{ title, project, agent, permission, mode, review, priority, labels },
  criteria: z
    .array(createLineSchema("A criterion", 2000))
    .describe(
      "A condition of done, as in the file: `[x] Text — check: `command``, with box and check optional",
    ),
  ...remainingFieldShape,
};

const shorthandShape = {
  plan: z.boolean().optional().describe("The same as mode `plan`"),
  checks: z
    .array(createLineSchema("A check", 2000))
    .optional()
    .describe("A command that must pass; it is added to the criteria"),
};

/** The task input fields that a schedule accepts. */
export const taskTemplateInputShape = {
  ...pickTemplateFields(z.object(editableTaskShape).partial().shape),
  criteria: editableTaskShape.criteria.optional(),
  ...shorthandShape,
};

export function getFullAccessWarning(input: { permission?: string }): string | null {
  return input.permission === "full" ? FULL_ACCESS_WARNING : null;
}

export const taskOperations = {
  "task.add": defineOperation({
    summary: "Create a task",
    route: "POST /tasks",
    args: ["prompt"],
    input: z.strictObject({
      prompt: createTextSchema("The prompt").describe("What to do"),
      ...z.object(editableTaskShape).partial().shape,
      ...shorthandShape,
      attachments: uploadListSchema.optional(),
      start: z.boolean().optional().describe("Start it at once"),
      confirm: confirmFlagSchema,
    }),
    output: taskViewSchema,
    confirm: getFullAccessWarning,
  }),
  "task.show": defineOperation({
    summary: "Show a task",
    route: "GET /tasks/{id}",
    args: ["id"],
    input: taskIdParamsSchema,
    output: taskViewSchema,
  }),
  "task.edit": defineOperation({
    summary: "Change a task's fields; a list replaces the old list, and null clears a field",
    route: "PATCH /tasks/{id}",
    args: ["id"],
    input: taskIdParamsSchema
      .extend(z.object({ prompt: createTextSchema("The prompt"), ...editableTaskShape }).partial().shape)
      .extend({
        checks: shorthandShape.checks,
        promptWas: z
          .string()
          .optional()
          .describe("The prompt that you began from, so that what changed since is kept"),
      }),
    output: taskViewSchema,
    confirm: getFullAccessWarning,
  }),
  "task.delete": defineOperation({
    summary: "Delete a task and its history; its branch and the files it made stay",
    route: "DELETE /tasks/{id}",
    args: ["id"],
    input: taskIdParamsSchema,
    output: z.object({
      id: z.string(),
      branch: z.string().nullable().describe("Where its work is"),
      keptFiles: z.string().nullable().describe("The folder with what it made that git ignores"),
    }),
    confirm: ({ id }) => `Delete ${id} and its history? Its branch and the files it made stay.`,
  }),
  "task.wait": defineOperation({
    summary: "Wait until a task is neither queued nor active",
    route: "GET /tasks/{id}/wait",
    args: ["id"],
    input: taskIdParamsSchema.extend({
      timeout: z.number().min(0).max(2_000_000).optional().describe("Give up after this many seconds"),
    }),
    output: taskViewSchema,
  }),
  "task.log": defineOperation({
    summary: "Read a task's chat: its end first, and earlier parts through `next`",
    route: "GET /tasks/{id}/chat",
    args: ["id"],
    input: taskIdParamsSchema.extend({
      before: z
        .string()
        .regex(/^\d+\.\d+\.\d+$/, "Pass the `next` of an earlier answer.")
        .optional()
        .describe("The `next` of the page after"),
      limit: z.number().int().min(1).max(10_000).default(200).describe("How many entries to return"),
    }),
    output: z.object({ items: z.array(chatEntrySchema), total: z.number(), next: z.string().nullable() }),
  }),
  "task.timeline": defineOperation({
    summary: "List a task's events, newest first",
    route: "GET /tasks/{id}/timeline",
    args: ["id"],
    input: taskIdParamsSchema.extend(paginationShape),
    output: createPageSchema(taskEventSchema),
  }),
  "task.diff": defineOperation({
    summary: "Show what a task changed, committed or not",
    route: "GET /tasks/{id}/diff",
    args: ["id"],
    input: taskIdParamsSchema.extend({
      path: z.string().optional().describe("Only this file, however large"),
      sinceReview: z.boolean().optional().describe("Only what changed since you last returned it"),
    }),
    output: taskDiffSchema,
  }),
  "task.attach": defineOperation({
    summary: "Attach images or PDFs to a task",
    route: "POST /tasks/{id}/attachments",
    args: ["id", "attachments"],
    input: taskIdParamsSchema.extend({ attachments: uploadListSchema }),
    output: taskViewSchema,
  }),
  "task.detach": defineOperation({
    summary: "Remove an attachment; an agent that has seen it already does not forget it",
    route: "DELETE /tasks/{id}/attachments/{name}",
    args: ["id", "name"],
    input: taskIdParamsSchema.extend({ name: z.string() }),
    output: taskViewSchema,
  }),
  "task.attachment": defineOperation({
    summary: "Read one of a task's attachments",
    route: "GET /tasks/{id}/attachments/{name}",
    args: ["id", "name"],
    input: taskIdParamsSchema.extend({ name: z.string() }),
    output: attachmentSchema.extend({ data: z.string().describe("The file's bytes in base64") }),
  }),
  "task.open": defineOperation({
    summary: "Open a task's worktree in your editor",
    route: "POST /tasks/{id}/open",
    args: ["id"],
    input: taskIdParamsSchema,
    output: z.object({ path: z.string(), editor: z.string() }),
  }),
};
