import { z } from "zod";
import { createLineSchema } from "../../core/task/field-inputs.ts";
import { TASK_LIMITS } from "../../core/task/vocabulary.ts";
import { defineOperation } from "../operation.ts";
import { createTextSchema, emptyInputSchema } from "../schemas/input-schemas.ts";

const messageOutputSchema = z.object({ message: z.string() });

/**
 * The tools that agents call. The bearer token identifies the calling run. Each tool returns immediately, because some
 * agents time out a tool call after one minute.
 */
export const runOperations = {
  "run.ask": defineOperation({
    summary:
      "Ask the person a question that you cannot settle yourself. Then end your turn: the answer arrives as your next prompt.",
    route: "POST /run/ask",
    caller: "run",
    tool: "ask",
    input: z.object({
      question: createTextSchema("The question"),
      options: z
        .array(createLineSchema("An option", 200))
        .max(8)
        .optional()
        .describe("Short answers to choose from"),
    }),
    output: messageOutputSchema,
  }),
  "run.progress": defineOperation({
    summary: "Tell the person in one line what you are doing. Use it at milestones only.",
    route: "POST /run/progress",
    caller: "run",
    tool: "progress",
    input: z.object({
      text: createLineSchema("The text", 500),
      title: createLineSchema("The title", TASK_LIMITS.titleLength)
        .optional()
        .describe("A better title for the task"),
    }),
    output: messageOutputSchema,
  }),
  "run.deliver": defineOperation({
    summary:
      "Hand in a short summary of your finished work or, while planning, your plan. Then end your turn.",
    route: "POST /run/deliver",
    caller: "run",
    tool: "deliver",
    input: z.object({ summary: createTextSchema("The summary").describe("Markdown") }),
    output: messageOutputSchema,
  }),
  "run.push": defineOperation({
    summary: "Push this task's branch to the project's remote. Use it only when the task calls for a push.",
    route: "POST /run/push",
    caller: "run",
    tool: "push",
    input: emptyInputSchema,
    output: messageOutputSchema,
  }),
};
