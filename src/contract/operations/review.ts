import { z } from "zod";
import { taskEventSchema } from "../../core/task/events.ts";
import { defineOperation } from "../operation.ts";
import { taskIdParamsSchema } from "../schemas/input-schemas.ts";
import { cardSchema } from "../views/tasks.ts";

const previewSchema = z.object({
  id: z.string(),
  /**
   * The state is `starting` until the port accepts connections. `exited` means that the command terminated without
   * being stopped.
   */
  state: z.enum(["stopped", "starting", "ready", "exited"]),
  command: z.string().nullable().describe("The project's dev command"),
  url: z.string().nullable(),
  confined: z.boolean().nullable(),
  exposed: z.boolean().describe("It was seen to listen beyond this machine"),
  log: z.string().describe("The end of its output, with secrets masked"),
});
export type PreviewView = z.infer<typeof previewSchema>;

const runSpanSchema = z.object({
  agent: z.string(),
  /** Null if the agent selects the model. */
  model: z.string().nullable(),
  phase: z.enum(["planning", "working", "verifying", "waiting", "advising"]),
  from: z.string(),
  to: z.string().nullable().describe("Null while it lasts"),
});
export type RunSpan = z.infer<typeof runSpanSchema>;

export const reviewOperations = {
  "task.file": defineOperation({
    summary: "Read a file of a task's work",
    route: "GET /tasks/{id}/file",
    args: ["id", "path"],
    input: taskIdParamsSchema.extend({
      path: z
        .string()
        .regex(/^[^\0]+$/, "Pass a path as `task diff` lists it.")
        .describe("From the top of the repository"),
      before: z.boolean().optional().describe("As it was before the work"),
      sinceReview: z.boolean().optional().describe("With `before`: as it was when you last returned it"),
    }),
    output: z.object({
      path: z.string(),
      bytes: z.number(),
      data: z.string().describe("The file's bytes in base64"),
    }),
  }),
  "preview.start": defineOperation({
    summary: "Run the project's dev command on work in review, on a free port, until the review ends",
    route: "POST /tasks/{id}/preview",
    args: ["id"],
    input: taskIdParamsSchema,
    output: previewSchema,
  }),
  "preview.show": defineOperation({
    summary: "Show a task's preview, with its link and log",
    route: "GET /tasks/{id}/preview",
    args: ["id"],
    input: taskIdParamsSchema,
    output: previewSchema,
  }),
  "preview.stop": defineOperation({
    summary: "End a task's preview and all its processes",
    route: "DELETE /tasks/{id}/preview",
    args: ["id"],
    input: taskIdParamsSchema,
    output: previewSchema,
  }),
  "board.live": defineOperation({
    summary: "Show recent runs as spans of time, and their latest events",
    route: "GET /board/live",
    input: z.strictObject({
      project: z.array(z.string()).optional().describe("Only this project"),
      minutes: z.number().int().min(1).max(10_080).default(60).describe("How far to look back"),
      limit: z.number().int().min(1).max(10_000).default(50).describe("How many tasks, the latest first"),
    }),
    output: z.object({
      items: z.array(z.object({ task: cardSchema, spans: z.array(runSpanSchema) })),
      total: z.number(),
      working: z.number().describe("Runs that are planning, working or verifying now, and advisors"),
      events: z.array(z.object({ task: z.string(), event: taskEventSchema })).describe("The newest first"),
    }),
  }),
};
