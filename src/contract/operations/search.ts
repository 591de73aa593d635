import { z } from "zod";
import { SEARCH_HIT_KINDS } from "../../core/history/activity.ts";
import { resourceNameSchema } from "../../core/task/field-inputs.ts";
import { DISPLAY_STATES } from "../../core/task/vocabulary.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { emptyInputSchema, nameParamsSchema, paginationShape } from "../schemas/input-schemas.ts";
import { catchingUpSchema, indexWaitSecondsSchema } from "./activity.ts";

const matchRangesSchema = z.array(z.tuple([z.number(), z.number()]));

const searchHitSchema = z.object({
  key: z.string(),
  kind: z.enum(SEARCH_HIT_KINDS),
  task: z.string().nullable().describe("Its task; for a document, the mission; for a learning, its source"),
  state: z.enum(DISPLAY_STATES).nullable().describe("The state of that task"),
  project: z.string().nullable(),
  title: z.string(),
  snippet: z.string(),
  marks: matchRangesSchema.describe("Where the snippet matches, as start and end in UTF-16 units"),
  /** Name of the knowledge set that contains a note, or of the mission that contains a document. */
  within: z.string().nullable(),
  /** Name of a note or learning, or path of a document or delivered file. */
  path: z.string().nullable(),
  at: z.string(),
});
export type SearchHit = z.infer<typeof searchHitSchema>;

const knowledgeSetSchema = z.object({
  name: z.string(),
  path: z.string(),
  linked: z.boolean().describe("Whether it is a folder elsewhere, such as an Obsidian vault"),
  missing: z.boolean().describe("Whether that folder cannot be found"),
});
export type KnowledgeSet = z.infer<typeof knowledgeSetSchema>;

const noteNameSchema = z.string().min(1).max(1000).describe("A note's name, path or alias");

const noteSchema = z.object({
  note: z.string().describe("Its path in the set, without `.md`"),
  title: z.string(),
  file: z.string(),
  aliases: z.array(z.string()),
  tags: z.array(z.string()),
  text: z.string(),
  /** `note` is null if `target` does not resolve to a note. */
  links: z.array(z.object({ target: z.string(), note: z.string().nullable() })),
  /** The resolved text of each `![[embed]]`. */
  embeds: z.array(z.object({ target: z.string(), anchor: z.string(), text: z.string() })),
  backlinks: z.array(z.object({ note: z.string(), context: z.string() })),
});
export type NoteView = z.infer<typeof noteSchema>;

const noteGraphSchema = z.object({
  notes: z.array(z.object({ note: z.string(), links: z.number() })),
  links: z.array(z.tuple([z.string(), z.string()])),
  total: z.number().describe("The notes there are to draw; the most linked come first"),
  catchingUp: catchingUpSchema,
});
export type NoteGraph = z.infer<typeof noteGraphSchema>;

const messageOutputSchema = z.object({ message: z.string() });

export const searchOperations = {
  search: defineOperation({
    summary: "Search tasks, messages, events, mission documents, delivered files, learnings and knowledge",
    route: "GET /search",
    args: ["query"],
    input: z.strictObject({
      query: z
        .string()
        .default("")
        .describe("Any text. All its words must occur; quotes keep words together"),
      kind: z.array(z.enum(SEARCH_HIT_KINDS)).optional().describe("Only this kind"),
      project: z.string().optional().describe("Only what belongs to this project"),
      set: resourceNameSchema.optional().describe("Of knowledge, only this set"),
      ...paginationShape,
      limit: z.number().int().min(0).max(1000).default(20).describe("How many to return"),
      wait: indexWaitSecondsSchema,
    }),
    output: createPageSchema(searchHitSchema).extend({
      counts: z.record(z.enum(SEARCH_HIT_KINDS), z.number()),
      catchingUp: catchingUpSchema,
    }),
  }),
  "knowledge.list": defineOperation({
    summary: "List the knowledge sets",
    route: "GET /knowledge",
    input: emptyInputSchema,
    output: createPageSchema(knowledgeSetSchema),
  }),
  "knowledge.add": defineOperation({
    summary: "Add a knowledge set: an empty one, or a folder of notes such as an Obsidian vault",
    route: "POST /knowledge",
    args: ["name", "path"],
    input: nameParamsSchema.extend({
      path: z.string().trim().min(1).optional().describe("A folder of notes. It is read, and never changed"),
    }),
    output: knowledgeSetSchema,
  }),
  "knowledge.remove": defineOperation({
    summary: "Remove a linked or empty knowledge set. No note is deleted",
    route: "DELETE /knowledge/{name}",
    args: ["name"],
    input: nameParamsSchema,
    output: knowledgeSetSchema,
  }),
  "knowledge.notes": defineOperation({
    summary: "List the notes of a knowledge set",
    route: "GET /knowledge/{name}/notes",
    args: ["name"],
    input: nameParamsSchema.extend({ ...paginationShape, wait: indexWaitSecondsSchema }),
    output: createPageSchema(z.object({ note: z.string(), links: z.number(), backlinks: z.number() })).extend(
      {
        catchingUp: catchingUpSchema,
      },
    ),
  }),
  "knowledge.read": defineOperation({
    summary: "Show a note, with its links and backlinks",
    route: "GET /knowledge/{name}/note",
    args: ["name", "note"],
    input: nameParamsSchema.extend({ note: noteNameSchema }),
    output: noteSchema,
  }),
  "knowledge.graph": defineOperation({
    summary: "Show how the notes of a set link to each other",
    route: "GET /knowledge/{name}/graph",
    args: ["name"],
    input: nameParamsSchema.extend({
      around: noteNameSchema.optional().describe("Only the notes within two links of this one"),
      limit: z.number().int().min(1).max(5000).default(150).describe("How many notes"),
      wait: indexWaitSecondsSchema,
    }),
    output: noteGraphSchema,
  }),
  "run.search": defineOperation({
    summary: "Search this project's earlier tasks, messages, delivered files and learnings, and your notes.",
    route: "POST /run/search",
    caller: "run",
    tool: "search",
    input: z.object({ query: z.string().describe("A few key words") }),
    output: messageOutputSchema,
  }),
  "run.note": defineOperation({
    summary: "Read a note of your knowledge set, and see which notes it is linked with.",
    route: "POST /run/note",
    caller: "run",
    tool: "read_note",
    role: "reader",
    input: z.object({
      note: noteNameSchema,
      offset: z.number().int().min(0).default(0).describe("Where to go on in a long note"),
    }),
    output: messageOutputSchema,
  }),
};
