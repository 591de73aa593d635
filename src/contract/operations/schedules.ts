import { z } from "zod";
import { createLineSchema, resourceNameSchema } from "../../core/task/field-inputs.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import {
  createTextSchema,
  emptyInputSchema,
  nameParamsSchema,
  paginationShape,
} from "../schemas/input-schemas.ts";
import { firingViewSchema, scheduleViewSchema } from "../views/schedules.ts";
import { getFullAccessWarning, taskTemplateInputShape } from "./tasks.ts";

const cadenceShape = {
  cron: createLineSchema("The cron expression", 200)
    .nullable()
    .optional()
    .describe('When it fires, such as "30 2 * * 1-5"'),
  every: createLineSchema("The interval", 20)
    .nullable()
    .optional()
    .describe("Or how often, such as 30m, 2h or 1d"),
  tz: createLineSchema("The time zone", 100)
    .nullable()
    .optional()
    .describe("Such as Europe/Berlin; the machine's own if left out"),
};

const scheduleInputSchema = nameParamsSchema.extend({
  prompt: createTextSchema("The prompt").optional().describe("The brief of each task that it makes"),
  run: createTextSchema("The command")
    .nullable()
    .optional()
    .describe("A shell command to run instead, with no agent"),
  mission: resourceNameSchema.nullable().optional().describe("A mission to dispatch instead"),
  ...cadenceShape,
  ...taskTemplateInputShape,
  title: taskTemplateInputShape.title
    .unwrap()
    .nullable()
    .optional()
    .describe("Of each task; made from the prompt if left out"),
});

function defineScheduleAction(verb: string, summary: string) {
  return defineOperation({
    summary,
    route: `POST /schedules/{name}/${verb}`,
    args: ["name"],
    input: nameParamsSchema,
    output: scheduleViewSchema,
  });
}

export const scheduleOperations = {
  "schedule.add": defineOperation({
    summary: "Add a schedule; each firing makes and starts a fresh task",
    route: "POST /schedules",
    args: ["name", "prompt"],
    input: scheduleInputSchema,
    output: scheduleViewSchema,
    confirm: getFullAccessWarning,
  }),
  "schedule.list": defineOperation({
    summary: "List schedules",
    route: "GET /schedules",
    input: emptyInputSchema,
    output: createPageSchema(scheduleViewSchema),
  }),
  "schedule.show": defineOperation({
    summary: "Show a schedule with its next and latest firings",
    route: "GET /schedules/{name}",
    args: ["name"],
    input: nameParamsSchema,
    output: scheduleViewSchema.extend({
      firings: z.array(firingViewSchema).describe("The latest twenty, newest first"),
    }),
  }),
  "schedule.edit": defineOperation({
    summary:
      "Change a schedule; giving one of cron and every, or of prompt, run and mission, drops the others",
    route: "PATCH /schedules/{name}",
    args: ["name"],
    input: scheduleInputSchema,
    output: scheduleViewSchema,
    confirm: getFullAccessWarning,
  }),
  "schedule.enable": defineScheduleAction("enable", "Let a schedule fire again, from now on"),
  "schedule.disable": defineScheduleAction("disable", "Keep a schedule from firing"),
  "schedule.run": defineScheduleAction("run", "Fire a schedule now"),
  "schedule.history": defineOperation({
    summary: "List a schedule's firings, newest first, with their errors and output in full",
    route: "GET /schedules/{name}/history",
    args: ["name"],
    input: nameParamsSchema.extend(paginationShape),
    output: createPageSchema(firingViewSchema),
  }),
  "schedule.remove": defineOperation({
    summary: "Remove a schedule and its history; the tasks that it made stay",
    route: "DELETE /schedules/{name}",
    args: ["name"],
    input: nameParamsSchema,
    output: nameParamsSchema,
    confirm: ({ name }) => `Remove the schedule ${name} and its history? The tasks that it made stay.`,
  }),
  "schedule.preview": defineOperation({
    summary: "Say a cadence in plain words, with its next firings",
    route: "GET /cadence",
    input: z.strictObject(cadenceShape),
    output: z.object({ words: z.string(), next: z.array(z.string()) }),
  }),
};
