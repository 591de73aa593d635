import { z } from "zod";
import { createLineSchema, resourceNameSchema } from "../../core/task/field-inputs.ts";
import { scoresSchema } from "../../core/task/task-schemas.ts";
import { TASK_STATUSES } from "../../core/task/vocabulary.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { confirmFlagSchema, emptyInputSchema, uploadSchema } from "../schemas/input-schemas.ts";
import { taskViewSchema } from "../views/tasks.ts";
import { boardOperations } from "./board.ts";

/** An import never starts an agent, so in-progress tasks are imported as `backlog`. */
const IMPORTED_STATUSES = ["backlog", "done", "cancelled"] as const;
export type ImportedStatus = (typeof IMPORTED_STATUSES)[number];

const importRemarkSchema = z.object({
  where: z.string().describe("Its id, line or file in the source"),
  title: z.string(),
  reason: z.string(),
});
export type ImportRemark = z.infer<typeof importRemarkSchema>;

const importReportSchema = z.object({
  format: z.string().describe("What the source was read as"),
  dryRun: z.boolean(),
  imported: z.number().describe("How many tasks were made, or would be"),
  items: z
    .array(
      z.object({
        id: z.string().nullable().describe("Null in a dry run"),
        where: z.string(),
        title: z.string(),
        status: z.enum(IMPORTED_STATUSES),
        project: z.string().nullable(),
      }),
    )
    .describe("Those tasks"),
  skipped: z.array(importRemarkSchema).describe("What was left out, and why"),
  notes: z.array(importRemarkSchema).describe("What came in with a change, and why"),
  statuses: z
    .array(z.object({ from: z.string(), to: z.enum(IMPORTED_STATUSES), count: z.number() }))
    .describe("What became of the source's statuses"),
});
export type ImportReport = z.infer<typeof importReportSchema>;

const importProgressSchema = z.object({
  step: z.enum(["idle", "reading", "writing"]),
  done: z.number(),
  total: z.number().nullable().describe("Null while it is not known"),
});
export type ImportProgress = z.infer<typeof importProgressSchema>;

const exportedTaskSchema = taskViewSchema
  .pick({
    ...{ id: true, title: true, prompt: true, criteria: true, status: true, priority: true, project: true },
    ...{ agent: true, labels: true, needs: true, parent: true, due: true, estimate: true, permission: true },
    ...{ review: true, source: true, origin: true, mission: true, archived: true, branch: true },
    ...{ summary: true, score: true, usage: true, createdAt: true, updatedAt: true },
  } as const)
  .extend({ scores: scoresSchema });
export type ExportedTask = z.infer<typeof exportedTaskSchema>;

const { project: projectFilterSchema, label: labelFilterSchema } = boardOperations["task.list"].input.shape;

export const transferOperations = {
  import: defineOperation({
    summary: "Import tasks from Backlog.md, Vibe Kanban, GitHub issues, a CSV file or an export",
    route: "POST /import",
    args: ["path"],
    input: z.strictObject({
      path: createLineSchema("The path", 4096).optional().describe("A folder, a file, or github:OWNER/NAME"),
      upload: uploadSchema.optional().describe("A file, in place of a path"),
      project: resourceNameSchema
        .optional()
        .describe("The project of every task; else the one that the source names"),
      defaultProject: resourceNameSchema
        .optional()
        .describe("The project of tasks whose source names none of yours"),
      dryRun: z.boolean().optional().describe("Only report what would happen"),
      open: z.boolean().optional().describe("Leave out what is done or cancelled"),
      statuses: z
        .record(z.string(), z.enum(IMPORTED_STATUSES))
        .optional()
        .describe("What a status of the source becomes, such as Shipped=done"),
      columns: z
        .record(z.string(), z.string())
        .optional()
        .describe("The CSV column that holds a field, such as title=Aufgabe"),
      dates: z
        .enum(["day-first", "month-first"])
        .optional()
        .describe("How to read a date such as 01/02/2030"),
      encoding: createLineSchema("The encoding", 40)
        .optional()
        .describe("Of a file that is not UTF-8, such as windows-1252"),
      site: resourceNameSchema
        .optional()
        .describe("A name for a second Jira or Linear site, whose keys the first has too"),
      checks: z
        .boolean()
        .default(true)
        .describe("Bring the checks of an export, once you have agreed to them"),
      confirm: confirmFlagSchema,
    }),
    output: importReportSchema,
  }),
  "import.status": defineOperation({
    summary: "Say how far the running import has come",
    route: "GET /import",
    input: emptyInputSchema,
    output: importProgressSchema,
  }),
  export: defineOperation({
    summary: "Export tasks, the archive included, as JSON or CSV",
    route: "GET /export",
    input: z.strictObject({
      format: z.enum(["json", "csv"]).default("json").describe("JSON if left out"),
      status: z.array(z.enum(TASK_STATUSES)).optional().describe("Only this status"),
      project: projectFilterSchema,
      label: labelFilterSchema,
    }),
    output: createPageSchema(exportedTaskSchema).extend({
      csv: z.string().optional().describe("For the format csv, the file's text. `items` is then empty."),
    }),
  }),
};
