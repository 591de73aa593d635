import { z } from "zod";
import { MAX_FLEET_SIZE } from "../../core/missions/fleet-plan.ts";
import { createLineSchema, resourceNameSchema, taskIdInputSchema } from "../../core/task/field-inputs.ts";
import { adviceSchema, fleetRowSchema } from "../../core/task/task-schemas.ts";
import { TASK_LIMITS } from "../../core/task/vocabulary.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import {
  createTextSchema,
  emptyInputSchema,
  paginationShape,
  taskIdParamsSchema,
} from "../schemas/input-schemas.ts";
import { cardSchema, taskViewSchema } from "../views/tasks.ts";
import { missionParamsSchema } from "./missions.ts";

const fleetSizeSchema = z
  .number()
  .int()
  .min(1)
  .max(MAX_FLEET_SIZE)
  .optional()
  .describe("Terminals for this launch, commander included");

const fleetPlanSchema = z.object({
  mission: z.string(),
  task: z.string(),
  /**
   * Whether the mission's fleet is already running, in which case `rows` are the rows that the fleet was launched with.
   */
  isLive: z.boolean(),
  size: z.object({
    count: z.number(),
    from: z.enum(["launch", "mission", "operations", "default"]),
    derived: z.number(),
    uncapped: z.number(),
  }),
  maxWorkers: z.number(),
  /** The default agent for a row that specifies none. */
  agent: z.string(),
  rows: z.array(fleetRowSchema),
  /** The open operations that can be assigned to a row. */
  operations: z.array(z.object({ id: z.string(), title: z.string(), agent: z.string().nullable() })),
  warnings: z.array(z.string()),
});
export type FleetPlan = z.infer<typeof fleetPlanSchema>;

export const advisorStatementSchema = z.object({
  viewpoint: z.string(),
  agent: z.string(),
  /** Round 1 is each advisor's independent assessment; round 2 is each advisor's response to the others. */
  round: z.number(),
  text: z.string(),
  vote: z.enum(["accept", "return"]).nullable(),
});

const terminalSchema = z.object({
  id: z.string(),
  folder: z.string(),
  /** The worker on which the browser terminal's shell runs. */
  worker: z.string().nullable(),
  /** Whether the task's agent is paused until the terminal is closed. */
  isTakenOver: z.boolean(),
});
export type TerminalView = z.infer<typeof terminalSchema>;

export const fleetOperations = {
  "mission.plan": defineOperation({
    summary: "Show the fleet that a dispatch would launch; nothing starts",
    route: "GET /missions/{name}/plan",
    args: ["name"],
    input: missionParamsSchema.extend({ fleet: fleetSizeSchema }),
    output: fleetPlanSchema,
  }),
  "mission.dispatch": defineOperation({
    summary: "Launch a mission's fleet; if it has one already, show that",
    route: "POST /missions/{name}/dispatch",
    args: ["name"],
    input: missionParamsSchema.extend({
      fleet: fleetSizeSchema,
      rows: z
        .array(fleetRowSchema)
        .min(1)
        .max(MAX_FLEET_SIZE)
        .optional()
        .describe("A row of the plan, as JSON"),
    }),
    output: taskViewSchema.extend({ plan: fleetPlanSchema }),
  }),
  "mission.digests": defineOperation({
    summary: "List the accounts of fleet runs, the latest first",
    route: "GET /digests",
    input: z.strictObject({
      mission: missionParamsSchema.shape.name.optional().describe("Only this mission's"),
      ...paginationShape,
      limit: paginationShape.limit.unwrap().default(20),
    }),
    output: createPageSchema(z.object({ mission: z.string(), path: z.string(), text: z.string() })),
  }),
  "task.children": defineOperation({
    summary: "List the tasks that are part of one",
    route: "GET /tasks/{id}/children",
    args: ["id"],
    input: taskIdParamsSchema,
    output: createPageSchema(cardSchema),
  }),
  "task.advise": defineOperation({
    summary: "Have a panel of three read-only advisors debate work in review; this makes six model calls",
    route: "POST /tasks/{id}/advice",
    args: ["id"],
    input: taskIdParamsSchema.extend({
      agents: z
        .array(resourceNameSchema)
        .max(3)
        .optional()
        .describe("An agent for the panel; the task's auditor or agent if left out"),
    }),
    output: taskViewSchema,
  }),
  "task.advice": defineOperation({
    summary: "Read the advisors' latest debate",
    route: "GET /tasks/{id}/advice",
    args: ["id"],
    input: taskIdParamsSchema,
    output: z.object({
      advice: adviceSchema.nullable(),
      statements: z.array(advisorStatementSchema),
      /** The error that prevented the advisors from finishing, or null. */
      error: z.string().nullable(),
    }),
  }),
  "terminal.open": defineOperation({
    summary: "Take over a task's worktree: its agent pauses until you close the terminal",
    route: "PUT /tasks/{id}/terminal",
    args: ["id"],
    input: taskIdParamsSchema,
    output: terminalSchema,
  }),
  "terminal.close": defineOperation({
    summary: "Hand a worktree back; its agent is told what you changed",
    route: "DELETE /tasks/{id}/terminal",
    args: ["id"],
    input: taskIdParamsSchema,
    output: taskViewSchema,
  }),
  "terminal.list": defineOperation({
    summary: "List the open terminals",
    route: "GET /terminals",
    input: emptyInputSchema,
    output: createPageSchema(terminalSchema),
  }),
  "terminal.ticket": defineOperation({
    summary: "Get a one-time address for the WebSocket of an open terminal",
    route: "POST /tasks/{id}/terminal/tickets",
    args: ["id"],
    input: taskIdParamsSchema,
    output: z.object({ path: z.string() }),
  }),
};

function defineFleetTool<Shape extends z.ZodRawShape>(
  role: "lead" | "member",
  toolName: string,
  summary: string,
  shape: Shape,
) {
  const outputSchema = z.object({ message: z.string() });
  return defineOperation({
    summary,
    route: `POST /run/${toolName}`,
    caller: "run",
    tool: toolName,
    role,
    input: z.object(shape),
    output: outputSchema,
  });
}

const documentPathSchema = createLineSchema("The path", 200).describe("Such as findings.md");

export const fleetTools = {
  "run.create": defineFleetTool(
    "lead",
    "create_task",
    "Create and queue a child task, on a branch of its own that is merged into yours once verified.",
    {
      title: createLineSchema("The title", TASK_LIMITS.titleLength),
      brief: createTextSchema("The brief").describe(
        "All that its worker needs: it sees none of your conversation",
      ),
      check: createLineSchema("The check", 2000)
        .optional()
        .describe("A command that must pass before it is merged"),
      needs: z.array(taskIdInputSchema).max(50).optional().describe("Child tasks that must be done first"),
      agent: resourceNameSchema.optional(),
      workers: z.number().int().min(1).max(20).optional().describe("Only if it should be split up further"),
    },
  ),
  "run.assign": defineFleetTool(
    "lead",
    "assign_task",
    "Queue a child task that is in the backlog, or give a queued one to another agent.",
    { id: taskIdInputSchema, agent: resourceNameSchema.optional() },
  ),
  "run.message": defineFleetTool("lead", "message_task", "Send a message to the worker of a child task.", {
    id: taskIdInputSchema,
    text: createTextSchema("The message"),
  }),
  "run.return": defineFleetTool(
    "lead",
    "return_task",
    "Send a child task in review back to its worker, saying what must change.",
    { id: taskIdInputSchema, text: createTextSchema("The comment") },
  ),
  "run.cancel": defineFleetTool("lead", "cancel_task", "Cancel a child task.", {
    id: taskIdInputSchema,
    reason: createTextSchema("The reason"),
  }),
  "run.children": defineFleetTool(
    "lead",
    "list_tasks",
    "List your child tasks with their state and summaries.",
    {},
  ),
  "run.read": defineFleetTool(
    "member",
    "read_document",
    "Read a document of the mission. With no path, get its dossier and the list of documents.",
    { path: documentPathSchema.optional() },
  ),
  "run.write": defineFleetTool(
    "member",
    "add_document",
    "Add a Markdown document to the mission, for its other agents and the person.",
    { path: documentPathSchema, text: createTextSchema("The text") },
  ),
  "run.evidence": defineFleetTool(
    "member",
    "add_evidence",
    "Attach evidence to one of the mission's success conditions. The person decides whether it is met.",
    {
      condition: z.number().int().min(1).describe("Its number"),
      text: createTextSchema("The evidence"),
    },
  ),
};
