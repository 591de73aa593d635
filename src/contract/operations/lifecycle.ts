import { z } from "zod";
import { resourceNameSchema, taskIdInputSchema } from "../../core/task/field-inputs.ts";
import { askSchema, lineCommentSchema, scoresSchema } from "../../core/task/task-schemas.ts";
import { ASK_KINDS, TASK_STATUSES } from "../../core/task/vocabulary.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import {
  confirmFlagSchema,
  createTextSchema,
  paginationShape,
  taskIdParamsSchema,
  uploadListSchema,
} from "../schemas/input-schemas.ts";
import { taskViewSchema } from "../views/tasks.ts";

function defineTaskCommand<Shape extends z.ZodRawShape>(
  verb: string,
  summary: string,
  shape: Shape,
  ...args: (keyof Shape & string)[]
) {
  return defineOperation({
    summary,
    route: `POST /tasks/{id}/${verb}`,
    args: ["id", ...args],
    input: z.strictObject({ ...taskIdParamsSchema.shape, ...shape }),
    output: taskViewSchema,
  });
}

export const lifecycleOperations = {
  "task.start": defineTaskCommand("start", "Start a task: it runs as soon as a slot is free", {
    confirm: confirmFlagSchema,
  }),
  "task.stop": defineTaskCommand("stop", "Stop a task and end its processes; its work and chat are kept", {}),
  "task.retry": defineTaskCommand("retry", "Try a failed task again", {}),
  "task.verify": defineTaskCommand(
    "verify",
    "Run the checks and the audit, without the agent, on work in review or a mission run by hand",
    {},
  ),
  "task.reopen": defineTaskCommand("reopen", "Put a done or cancelled task back in the backlog", {
    review: z.boolean().optional().describe("Undo its acceptance instead: unmerged work goes back to Review"),
  }),
  "task.archive": defineTaskCommand("archive", "Take a task off the board and keep everything", {}),
  "task.unarchive": defineTaskCommand("unarchive", "Put an archived task back on the board", {}),
  "task.cancel": defineTaskCommand(
    "cancel",
    "Cancel a task",
    { reason: createTextSchema("The reason") },
    "reason",
  ),
  "task.return": defineTaskCommand(
    "return",
    "Send reviewed work back with comments",
    {
      text: createTextSchema("The comment").optional(),
      comments: z
        .array(lineCommentSchema.extend({ text: createTextSchema("A line comment") }))
        .max(500)
        .optional()
        .describe("A comment on a line, as JSON"),
      scores: scoresSchema.optional().describe("A score from 1 to 5, such as objective=2"),
    },
    "text",
  ),
  "task.say": defineTaskCommand(
    "say",
    "Send a message to a task's agent; it answers an open question, and returns work in review",
    {
      text: createTextSchema("The message"),
      interrupt: z.boolean().optional().describe("Break off the agent's turn instead of waiting for its end"),
      attachments: uploadListSchema.optional(),
    },
    "text",
  ),
  "task.post": defineTaskCommand(
    "post",
    "Post an update that does not wake the agent",
    { text: createTextSchema("The update") },
    "text",
  ),
  "task.accept": defineTaskCommand("accept", "Accept a task; no branch changes", {
    scores: scoresSchema.optional().describe("A score from 1 to 5, such as objective=4"),
    comment: createTextSchema("The comment").optional().describe("What the next run should do differently"),
    force: z.boolean().optional().describe("Accept although the gate is not met; this is recorded"),
  }),
  "task.score": defineTaskCommand("score", "Score a task that is done already", {
    scores: scoresSchema.default({}).describe("A score from 1 to 5, such as objective=4"),
    comment: createTextSchema("The comment").optional().describe("What the next run should do differently"),
  }),
  "task.handover": defineTaskCommand(
    "handover",
    "Hand a task to another agent, which goes on from a summary",
    { agent: resourceNameSchema },
    "agent",
  ),
  "task.pause": defineTaskCommand("pause", "Interrupt a task and everything under it, until resumed", {}),
  "task.resume": defineTaskCommand("resume", "Let a paused task, and everything under it, go on", {}),
  "task.move": defineTaskCommand(
    "move",
    "Move a task to a status, by the command that leads there",
    {
      status: z.enum(TASK_STATUSES),
      note: createTextSchema("The note")
        .optional()
        .describe("The comment of a return, or the reason of a cancel"),
      confirm: confirmFlagSchema,
    },
    "status",
  ),
  "ask.list": defineOperation({
    summary: "List the open asks: the day's budget, then the longest waiting",
    route: "GET /asks",
    input: z.strictObject({
      task: taskIdInputSchema.optional().describe("Only this task's"),
      kind: z.enum(ASK_KINDS).optional().describe("Only this kind"),
      project: z.string().optional().describe("Only this project's"),
      agent: z.string().optional().describe("Only this agent's"),
      ...paginationShape,
    }),
    output: createPageSchema(askSchema.extend({ title: z.string().describe("The task's title") })),
  }),
  "ask.answer": defineOperation({
    summary: "Answer an ask: `allow` or `deny` for a permission, a plan or a budget, `retry` for a failure",
    route: "POST /asks/{id}/answer",
    args: ["id", "text"],
    input: z.strictObject({
      id: z.string().describe("An ask's id, such as T-12.1"),
      text: createTextSchema("The answer").describe("Any other text on a plan asks for those changes"),
      note: createTextSchema("The note").optional().describe("Words for the agent, with an allow or a deny"),
      always: z.boolean().optional().describe("Allow this in the project from now on"),
    }),
    output: taskViewSchema,
  }),
};
