import { z } from "zod";
import { defineTaskField } from "./field-definition.ts";
import {
  createLineSchema,
  requiredLabelsSchema,
  resourceNameSchema,
  taskIdInputSchema,
} from "./field-inputs.ts";
import {
  DEPENDENCY_CONDITIONS,
  PERMISSION_LEVELS,
  REVIEW_MODES,
  TASK_LIMITS,
  TASK_MODES,
  TASK_PRIORITIES,
  TASK_SOURCES,
  TASK_STATUSES,
} from "./vocabulary.ts";

const criterionSchema = z.object({
  text: z.string(),
  /** Whether the user ticked the criterion. Ignored if `check` is set: only a passing check meets such a criterion. */
  ticked: z.boolean(),
  check: z.string().nullable(),
  evidence: z.string().nullable(),
});

/**
 * The fields of a task's Markdown file, excluding the id and the revision. The event schemas, the inputs of `task.add`
 * and `task.edit`, the CLI flags, the front matter format and the views are derived from this table, in this order of
 * fields.
 */
export const TASK_FIELD_TABLE = {
  title: defineTaskField({
    schema: z.string(),
    default: "",
    input: createLineSchema("The title", TASK_LIMITS.titleLength).describe(
      "Made from the prompt if left out",
    ),
    file: { type: "line", keepsHash: true },
    view: "card",
  }),
  /** The brief. The contract defines the inputs of `prompt` and `criteria`, because both are parsed together. */
  prompt: defineTaskField({
    schema: z.string(),
    default: "",
    input: null,
    file: "body",
    view: "detail",
  }),
  criteria: defineTaskField({
    schema: z.array(criterionSchema),
    default: [],
    input: null,
    file: "body",
    view: "detail",
  }),
  status: defineTaskField({
    schema: z.enum(TASK_STATUSES),
    default: "backlog",
    input: null,
    file: {
      type: "enum",
      options: TASK_STATUSES,
      synonyms: {
        backlog: ["to do", "open", "new", "not started", "planned"],
        queued: ["queue", "start", "next"],
        active: ["in progress", "doing", "working", "running", "started", "wip"],
        waiting: ["needs you"],
        review: ["in review", "needs review"],
        done: ["complete", "completed", "finished", "closed", "accepted"],
        cancelled: ["canceled", "cancel", "won't do", "won’t do", "wontfix", "dropped"],
      },
      isAlwaysWritten: true,
    },
    view: "card",
  }),
  project: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: resourceNameSchema.nullable().describe("The project to work in"),
    file: { type: "name" },
    view: "card",
  }),
  agent: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: resourceNameSchema.nullable().describe("The agent to hand it to, or `me`"),
    file: { type: "assignee", aliases: ["assignee"] },
    view: "card",
  }),
  permission: defineTaskField({
    schema: z.enum(PERMISSION_LEVELS),
    default: "ask",
    input: z.enum(PERMISSION_LEVELS).describe("What the agent may do without asking"),
    file: {
      type: "enum",
      options: PERMISSION_LEVELS,
      synonyms: { full: ["full access"] },
      aliases: ["permissions"],
    },
    view: "card",
  }),
  mode: defineTaskField({
    schema: z.enum(TASK_MODES),
    default: "act",
    input: z.enum(TASK_MODES).describe("`plan` has the agent plan first and wait for your approval"),
    file: { type: "enum", options: TASK_MODES },
    view: "card",
  }),
  review: defineTaskField({
    schema: z.enum(REVIEW_MODES),
    default: "accept",
    input: z.enum(REVIEW_MODES).describe("What closing it takes"),
    file: { type: "enum", options: REVIEW_MODES },
    view: "card",
  }),
  priority: defineTaskField({
    schema: z.enum(TASK_PRIORITIES),
    default: "P2",
    input: z.enum(TASK_PRIORITIES).describe("P0 is the most urgent; the default is P2"),
    file: {
      type: "enum",
      options: TASK_PRIORITIES,
      synonyms: {
        P0: ["0", "urgent", "critical", "highest", "blocker"],
        P1: ["1", "high"],
        P2: ["2", "medium", "normal"],
        P3: ["3", "low"],
        P4: ["4", "lowest", "someday"],
      },
    },
    view: "card",
  }),
  labels: defineTaskField({
    schema: z.array(z.string()),
    default: [],
    input: z
      .array(createLineSchema("A label", TASK_LIMITS.labelLength))
      .max(TASK_LIMITS.labels, `A task takes ${TASK_LIMITS.labels} labels at most.`)
      .describe("A label"),
    file: { type: "stringList", aliases: ["label", "tags"] },
    view: "card",
  }),
  needs: defineTaskField({
    schema: z.array(z.string()),
    default: [],
    input: z.array(taskIdInputSchema).describe("A task that must be done first"),
    file: { type: "taskIdList", aliases: ["depends on", "dependencies"] },
    view: "card",
  }),
  after: defineTaskField({
    schema: z.enum(DEPENDENCY_CONDITIONS),
    default: "done",
    input: z
      .enum(DEPENDENCY_CONDITIONS)
      .describe("`verified` lets it start once those that it needs are verified and in Review"),
    file: { type: "enum", options: DEPENDENCY_CONDITIONS },
    view: "card",
  }),
  parent: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: taskIdInputSchema.nullable().describe("The task that this one is part of"),
    file: { type: "taskId" },
    view: "card",
  }),
  base: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: createLineSchema("The base branch", 250).nullable().describe("The branch to start from"),
    file: { type: "string" },
    view: "card",
  }),
  newBranch: defineTaskField({
    schema: z.boolean(),
    default: true,
    input: z.boolean().describe("Work on a new branch (the default) rather than on the base itself"),
    file: { type: "boolean" },
    view: "card",
  }),
  environment: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: resourceNameSchema.nullable().describe("Variables, secrets and set-up for the worktree"),
    file: { type: "name" },
    view: "card",
  }),
  due: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: z.iso.date("Write the due date as YYYY-MM-DD.").nullable().describe("The due date, as YYYY-MM-DD"),
    file: { type: "date", aliases: ["due date"] },
    view: "card",
  }),
  estimate: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: createLineSchema("The estimate", 20).nullable().describe("Such as 30m, 2h or 1d"),
    file: { type: "string" },
    view: "card",
  }),
  auditor: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: resourceNameSchema.nullable().describe("A second agent that judges the criteria without a check"),
    file: { type: "name" },
    view: "card",
  }),
  maxCost: defineTaskField({
    schema: z.number().nullable(),
    default: null,
    input: z.number().positive().nullable().describe("A cap in dollars"),
    file: { type: "amount" },
    view: "card",
  }),
  maxTokens: defineTaskField({
    schema: z.number().nullable(),
    default: null,
    input: z.number().int().positive().nullable().describe("A cap in tokens"),
    file: { type: "amount" },
    view: "card",
  }),
  /** The name of the schedule whose firing created the task. */
  schedule: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: null,
    file: { type: "name" },
    view: "card",
  }),
  /** If true, a failed verification does not start another turn. */
  onePass: defineTaskField({
    schema: z.boolean(),
    default: false,
    input: z.boolean().describe("One pass: failed verification goes to Review instead of back to the agent"),
    file: { type: "boolean" },
    view: "card",
  }),
  /** Overrides the model in the agent's configuration. */
  model: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: createLineSchema("The model", 200).nullable().describe("In place of its agent's own model"),
    file: { type: "string" },
    view: "card",
  }),
  /** The team whose lead splits the task into child tasks. */
  team: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: resourceNameSchema.nullable().describe("The team whose lead splits it up"),
    file: { type: "name" },
    view: "card",
  }),
  /**
   * For a mission, the fleet size including the commander. For any other task, the worker count of a temporary team.
   */
  fleet: defineTaskField({
    schema: z.number().nullable(),
    default: null,
    input: z
      .number()
      .int()
      .min(1)
      .max(1000)
      .nullable()
      .describe("A mission's terminals, or the workers of a throw-away team"),
    file: { type: "count" },
    view: "card",
  }),
  /** The id of the first task in the series that this task repeats. */
  repeats: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: null,
    file: { type: "taskId" },
    view: "card",
  }),
  /** The id of the first task in a group that runs the same brief for comparison. The first task references itself. */
  comparison: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: null,
    file: { type: "taskId" },
    view: "card",
  }),
  /** The name of the knowledge set available to the agent. */
  knowledge: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: resourceNameSchema.nullable().describe("The knowledge set that its agent draws on"),
    file: { type: "name" },
    view: "card",
  }),
  /** The labels that a worker must have to run the task. */
  requires: defineTaskField({
    schema: z.array(z.string()),
    default: [],
    input: requiredLabelsSchema.describe("A label that its worker must have"),
    file: { type: "stringList" },
    view: "card",
  }),
  /** A deduplication key for the source of the task, such as an imported issue. */
  origin: defineTaskField({
    schema: z.string().nullable(),
    default: null,
    input: null,
    file: { type: "string" },
    view: "card",
  }),
  draft: defineTaskField({
    schema: z.boolean(),
    default: false,
    input: z.boolean().describe("Auto-start leaves a draft alone"),
    file: { type: "boolean" },
    view: "card",
  }),
  source: defineTaskField({
    schema: z.enum(TASK_SOURCES),
    default: "file",
    input: null,
    file: { type: "enum", options: TASK_SOURCES },
    view: "card",
  }),
};
