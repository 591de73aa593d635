import { z } from "zod";
import { createLineSchema, resourceNameSchema, taskIdInputSchema } from "../../core/task/field-inputs.ts";
import {
  APPROVAL_MODES,
  FOUNDER_MODE_WARNING,
  MAX_TASKS_PER_PLANNER_RUN,
  MIN_PLANNER_INTERVAL_MINUTES,
} from "../../core/task/planning.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import {
  createTextSchema,
  emptyInputSchema,
  paginationShape,
  scopeFilterShape,
  smallLimitSchema,
} from "../schemas/input-schemas.ts";
import { plannerRunSchema, plannerViewSchema } from "../views/planner.ts";
import { taskViewSchema } from "../views/tasks.ts";
import { editableTaskShape } from "./tasks.ts";

const projectParamsSchema = z.strictObject({ project: resourceNameSchema });
const messageOutputSchema = z.object({ message: z.string() });
const reasonSchema = createLineSchema("The reason", 500).describe("Why, in one line for the person");
const plannerFieldsShape = z
  .object(editableTaskShape)
  .pick({ priority: true, labels: true, needs: true })
  .partial()
  .extend({
    agent: resourceNameSchema.optional().describe("The agent to hand it to"),
  }).shape;

export const plannerOperations = {
  "planner.list": defineOperation({
    summary: "List each project's planner",
    route: "GET /planners",
    input: emptyInputSchema,
    output: createPageSchema(plannerViewSchema),
  }),
  "planner.set": defineOperation({
    summary: "Set up a project's planner, which turns its goals into tasks",
    route: "PATCH /planners/{project}",
    args: ["project"],
    input: projectParamsSchema.extend({
      scheduled: z
        .boolean()
        .optional()
        .describe("Run it by itself, whenever the goals or the board have changed"),
      interval: z
        .number()
        .int()
        .min(
          MIN_PLANNER_INTERVAL_MINUTES,
          `The interval is ${MIN_PLANNER_INTERVAL_MINUTES} minutes at least.`,
        )
        .max(43_200)
        .optional()
        .describe("Minutes between scheduled runs"),
      autoDispatch: z.boolean().optional().describe("Let it start work, unless the approval is manual"),
      approval: z
        .enum(APPROVAL_MODES)
        .optional()
        .describe(
          "Proposes each step, starts work at Balanced at most, or starts work up to its agent's ceiling",
        ),
      agent: resourceNameSchema
        .nullable()
        .optional()
        .describe("The agent that plans; else a Lead, or the project's agent"),
      goals: z
        .string()
        .max(20_000)
        .optional()
        .describe("Goals besides the active missions and the directives"),
    }),
    output: plannerViewSchema,
    confirm: ({ approval }) => (approval === "founder" ? `${FOUNDER_MODE_WARNING} Go ahead?` : null),
  }),
  "planner.run": defineOperation({
    summary: "Run a project's planner now, as a task in the queue",
    route: "POST /planners/{project}/run",
    args: ["project"],
    input: projectParamsSchema,
    output: taskViewSchema,
  }),
  "planner.runs": defineOperation({
    summary: "List planner runs, the latest first, with what each created, updated and dispatched",
    route: "GET /planner-runs",
    input: z.strictObject({ project: scopeFilterShape.project, ...paginationShape, limit: smallLimitSchema }),
    output: createPageSchema(plannerRunSchema),
  }),
  "run.plan-create": defineOperation({
    summary: `Create a task that no task on the board covers. A run touches ${MAX_TASKS_PER_PLANNER_RUN} tasks at most.`,
    route: "POST /run/planner/create",
    caller: "run",
    role: "planner",
    tool: "plan_create",
    input: z.object({
      title: editableTaskShape.title.describe("Short and specific"),
      prompt: createTextSchema("The brief").describe("All that an agent needs to do it"),
      why: reasonSchema,
      criteria: z
        .array(createLineSchema("A criterion", 2000))
        .max(20)
        .optional()
        .describe("Conditions of done, in words"),
      ...plannerFieldsShape,
      start: z.boolean().default(true).describe("False leaves it in the backlog"),
    }),
    output: messageOutputSchema,
  }),
  "run.plan-update": defineOperation({
    summary: "Change a task in the backlog.",
    route: "POST /run/planner/update",
    caller: "run",
    role: "planner",
    tool: "plan_update",
    input: z.object({
      id: taskIdInputSchema,
      why: reasonSchema,
      title: editableTaskShape.title.optional().describe("A new title"),
      prompt: createTextSchema("The brief").optional().describe("A new brief"),
      ...plannerFieldsShape,
    }),
    output: messageOutputSchema,
  }),
  "run.plan-dispatch": defineOperation({
    summary: "Start a task that is in the backlog.",
    route: "POST /run/planner/dispatch",
    caller: "run",
    role: "planner",
    tool: "plan_dispatch",
    input: z.object({ id: taskIdInputSchema, why: reasonSchema }),
    output: messageOutputSchema,
  }),
};
