import { z } from "zod";
import { MISSION_NAME_PATTERN, MISSION_STAGES } from "../../core/missions/stages.ts";
import { createLineSchema } from "../../core/task/field-inputs.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { emptyInputSchema, paginationShape } from "../schemas/input-schemas.ts";
import {
  lintFindingSchema,
  missionCardSchema,
  missionDocumentSchema,
  missionNameSchema,
  missionTimelineEntrySchema,
  missionViewSchema,
  textFileSchema,
} from "../views/missions.ts";
import { taskViewSchema } from "../views/tasks.ts";
import { getFullAccessWarning, taskOperations } from "./tasks.ts";

const newMissionNameSchema = z
  .string()
  .max(60, "A mission's name has 60 characters at most.")
  .regex(
    MISSION_NAME_PATTERN,
    "A mission's name is lowercase words joined by hyphens, such as faster-checkout.",
  )
  .refine((name) => !/^t-\d+$/.test(name), "That name would be taken for a task's id. Choose another.")
  .describe("Lowercase words joined by hyphens");

/** Does not restrict the name's format, because a manually created mission directory can have any name. */
export const missionParamsSchema = z.strictObject({
  name: z.string().min(1).max(255).describe("The mission's name"),
});

const documentParamsSchema = missionParamsSchema.extend({
  path: createLineSchema("The path", 1000).describe("Its path in docs/, such as notes/api.md"),
});
const pageParamsSchema = z.strictObject({
  page: z.enum(["directives", "context", "log"]).describe("directives, context or log"),
});
const projectFilterSchema = z.array(z.string()).optional().describe("Only this project");
const saveTextShape = {
  text: z
    .string("The text is missing.")
    .max(4_000_000, "The text is over 4 MB. Split it up.")
    .describe("The whole new text"),
  was: z.string().optional().describe("The text that you began from, so that what changed since is kept"),
};
const { parent: _parent, start: _start, ...operationFields } = taskOperations["task.add"].input.shape;

function defineMissionAction<Shape extends z.ZodRawShape>(
  verb: string,
  summary: string,
  shape: Shape,
  args: (keyof Shape & string)[] = [],
) {
  return defineOperation({
    summary,
    route: `POST /missions/{name}/${verb}`,
    args: ["name", ...args] as never,
    input: missionParamsSchema.extend(shape),
    output: missionViewSchema,
  });
}

export const missionOperations = {
  "mission.add": defineOperation({
    summary: "Create a mission, with its folder",
    route: "POST /missions",
    args: ["name", "prompt"],
    input: z.strictObject({ name: newMissionNameSchema, ...taskOperations["task.add"].input.shape }),
    output: missionViewSchema,
    confirm: getFullAccessWarning,
  }),
  "mission.list": defineOperation({
    summary: "List missions, the most urgent first, with their goals, progress and lint",
    route: "GET /missions",
    input: z.strictObject({
      archived: z.boolean().default(false).describe("List the archive instead"),
      stage: z.enum(MISSION_STAGES).optional().describe("Only this column"),
      project: projectFilterSchema,
      ...paginationShape,
    }),
    output: createPageSchema(missionCardSchema),
  }),
  "mission.names": defineOperation({
    summary: "List the name and column of every mission, archived ones included",
    route: "GET /mission-names",
    input: z.strictObject({ project: projectFilterSchema }),
    output: createPageSchema(missionNameSchema),
  }),
  "mission.show": defineOperation({
    summary: "Show a mission",
    route: "GET /missions/{name}",
    args: ["name"],
    input: missionParamsSchema,
    output: missionViewSchema,
  }),
  "mission.move": defineMissionAction(
    "move",
    "Move a mission to a column; `active` starts no agent, as `mission dispatch` does",
    {
      to: z.enum(MISSION_STAGES).describe("planned, active, completed or cancelled"),
      reason: z.string().max(10_000).optional().describe("Why it is cancelled"),
      force: z.boolean().optional().describe("Complete it although the gate refuses; that is recorded"),
    },
    ["to", "reason"],
  ),
  "mission.tick": defineMissionAction(
    "tick",
    "Say that one of a mission's conditions is met",
    {
      condition: createLineSchema("The condition", 5000).describe("Its text, or its number in the list"),
      undo: z.boolean().optional().describe("Take the tick away"),
    },
    ["condition"],
  ),
  "mission.rename": defineMissionAction(
    "rename",
    "Rename a mission; its folder, log entry and schedules follow",
    { to: newMissionNameSchema },
    ["to"],
  ),
  "mission.archive": defineMissionAction(
    "archive",
    "Move a mission's folder, with all in it, to the archive",
    {},
  ),
  "mission.unarchive": defineMissionAction("unarchive", "Bring a mission back from the archive", {}),
  "mission.resolve": defineMissionAction(
    "resolve",
    "Pick which to keep where the log and the dossier were both changed",
    { keep: z.enum(["log", "dossier"]).describe("log or dossier") },
    ["keep"],
  ),
  "mission.delete": defineOperation({
    summary: "Delete a mission, its operations and their history; documents and branches stay",
    route: "DELETE /missions/{name}",
    args: ["name"],
    input: missionParamsSchema,
    output: z.object({
      name: z.string(),
      deleted: z.array(z.string()).describe("The tasks that went"),
      branches: z.array(z.string()).describe("Where their work is"),
      kept: z.array(z.string()).describe("The folders with its documents, and with files that git ignores"),
    }),
    confirm: ({ name }) =>
      `Delete the mission ${name}, its operations and their history? Its documents and branches stay.`,
  }),
  "mission.operation": defineOperation({
    summary: "Add an operation to a mission",
    route: "POST /missions/{name}/operations",
    args: ["name", "prompt"],
    input: missionParamsSchema.extend({
      ...operationFields,
      status: z
        .enum(["backlog", "queued", "active", "done"])
        .default("backlog")
        .describe("`queued` starts its agent, `active` is yours to do, and `done` records finished work"),
    }),
    output: taskViewSchema,
    confirm: getFullAccessWarning,
  }),
  "mission.timeline": defineOperation({
    summary: "Tell a mission's story, newest first",
    route: "GET /missions/{name}/timeline",
    args: ["name"],
    input: missionParamsSchema.extend(paginationShape),
    output: createPageSchema(missionTimelineEntrySchema),
  }),
  "mission.lint": defineOperation({
    summary: "Report what looks wrong with missions; it changes nothing",
    route: "GET /mission-lint",
    input: emptyInputSchema,
    output: createPageSchema(lintFindingSchema.extend({ name: z.string() })),
  }),
  "mission.files": defineOperation({
    summary: "List a mission's documents",
    route: "GET /missions/{name}/documents",
    args: ["name"],
    input: missionParamsSchema,
    output: createPageSchema(missionDocumentSchema),
  }),
  "mission.read": defineOperation({
    summary: "Read one of a mission's documents",
    route: "GET /missions/{name}/document",
    args: ["name", "path"],
    input: documentParamsSchema,
    output: textFileSchema,
  }),
  "mission.write": defineOperation({
    summary: "Add or change one of a mission's documents",
    route: "PUT /missions/{name}/document",
    args: ["name", "path", "text"],
    input: documentParamsSchema.extend(saveTextShape),
    output: textFileSchema,
  }),
  "mission.dossier": defineOperation({
    summary: "Read a mission's dossier, as its file has it",
    route: "GET /missions/{name}/dossier",
    args: ["name"],
    input: missionParamsSchema,
    output: textFileSchema,
  }),
  "mission.revise": defineOperation({
    summary: "Save a mission's dossier, as an editor would",
    route: "PUT /missions/{name}/dossier",
    args: ["name", "text"],
    input: missionParamsSchema.extend(saveTextShape),
    output: textFileSchema,
  }),
  "mission.page": defineOperation({
    summary: "Read the directives, the strategic context or the missions log",
    route: "GET /mission-pages/{page}",
    args: ["page"],
    input: pageParamsSchema,
    output: textFileSchema,
  }),
  "mission.save": defineOperation({
    summary: "Save the directives, the strategic context or the missions log",
    route: "PUT /mission-pages/{page}",
    args: ["page", "text"],
    input: pageParamsSchema.extend(saveTextShape),
    output: textFileSchema,
  }),
};
