import { z } from "zod";
import { taskIdInputSchema } from "../../core/task/field-inputs.ts";
import {
  BOARD_COLUMNS,
  STATUS_SECTIONS,
  TASK_PRIORITIES,
  TASK_SORT_KEYS,
  TASK_SOURCES,
  TASK_STATUSES,
} from "../../core/task/vocabulary.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { emptyInputSchema, paginationShape } from "../schemas/input-schemas.ts";
import { scheduleViewSchema } from "../views/schedules.ts";
import { taskRowSchema } from "../views/task-row.ts";
import { cardSchema, columnViewSchema } from "../views/tasks.ts";

/** Different filters are combined with AND; the values of one filter are combined with OR. */
const filterSchema = z
  .strictObject({
    query: z.string().max(500).describe("Words in the id, title, labels, owner or attention reason"),
    status: z.array(z.enum(TASK_STATUSES)).describe("Only this status"),
    project: z.array(z.string()).describe("Only this project"),
    agent: z.array(z.string()).describe("Only this agent"),
    label: z.array(z.string()).describe("Only with this label"),
    priority: z.array(z.enum(TASK_PRIORITIES)).describe("Only this priority"),
    source: z.array(z.enum(TASK_SOURCES)).describe("Only from this source"),
    base: z.array(z.string()).describe("Only from this base branch"),
    parent: taskIdInputSchema.describe("Only this task's children"),
    schedule: z.string().describe("Only those that this schedule made"),
    attention: z.boolean().describe("Only those that need you, or are overdue or stale"),
    doneWithin: z.number().positive().describe("Of done and cancelled tasks, only those of the last N days"),
    archived: z.boolean().describe("The archive instead of the board"),
  })
  .partial();
export type TaskFilter = z.infer<typeof filterSchema>;

const facetSchema = z.array(z.object({ value: z.string(), count: z.number() }));

const taskListInputSchema = filterSchema.extend({
  column: z.enum(BOARD_COLUMNS).optional().describe("Only this column of the board"),
  sort: z.enum(TASK_SORT_KEYS).default("id").describe("The order"),
  ...paginationShape,
});

export const boardOperations = {
  "task.list": defineOperation({
    summary: "List tasks",
    route: "GET /tasks",
    input: taskListInputSchema,
    output: createPageSchema(taskRowSchema),
  }),
  "board.cards": defineOperation({
    summary: "List tasks with all that their cards show",
    route: "GET /board/cards",
    input: taskListInputSchema.extend({
      from: taskIdInputSchema
        .optional()
        .describe("Count the offset from this task; if it is not listed, the page is empty"),
    }),
    output: createPageSchema(cardSchema),
  }),
  "task.similar": defineOperation({
    summary: "Find open tasks that a new prompt may duplicate",
    route: "POST /tasks/similar",
    args: ["prompt"],
    input: z.strictObject({ prompt: z.string(), project: z.string().optional() }),
    output: createPageSchema(cardSchema),
  }),
  "board.show": defineOperation({
    summary: "Show the top of each column, with true counts",
    route: "GET /board",
    input: filterSchema.extend({
      sort: z.enum(TASK_SORT_KEYS).default("urgency").describe("The order within each column"),
      limit: z.number().int().min(0).max(1000).default(15).describe("Cards from each column"),
    }),
    output: z.record(z.enum(BOARD_COLUMNS), columnViewSchema),
  }),
  "board.status": defineOperation({
    summary: "Show tasks and schedules in one list, the most urgent first",
    route: "GET /board/status",
    input: z.strictObject({
      project: filterSchema.shape.project,
      ...paginationShape,
      limit: paginationShape.limit.unwrap().default(20).describe("Tasks from each section"),
    }),
    output: z.record(
      z.enum(STATUS_SECTIONS),
      createPageSchema(
        cardSchema.extend({ behind: z.string().nullable().describe("The stuck task that holds it up") }),
      ).extend({ schedules: z.array(scheduleViewSchema) }),
    ),
  }),
  "board.facets": defineOperation({
    summary: "List the labels, base branches and agents in use, the most used first",
    route: "GET /board/facets",
    input: emptyInputSchema,
    output: z.object({ labels: facetSchema, bases: facetSchema, agents: facetSchema }),
  }),
};
