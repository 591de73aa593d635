import { z } from "zod";
import { MISSION_LINT_RULES } from "../../core/missions/lint.ts";
import { MISSION_STAGES } from "../../core/missions/stages.ts";
import { TIMELINE_ITEM_KINDS } from "../../core/missions/timeline.ts";
import { TASK_STATUSES } from "../../core/task/vocabulary.ts";
import { cardSchema, taskViewSchema } from "./tasks.ts";

export const missionDocumentSchema = z.object({
  path: z.string().describe("Relative to the mission's docs/"),
  bytes: z.number(),
  updatedAt: z.string(),
});
export type MissionDocument = z.infer<typeof missionDocumentSchema>;

export const lintFindingSchema = z.object({ rule: z.enum(MISSION_LINT_RULES), text: z.string() });

const operationSummarySchema = cardSchema.pick({
  id: true,
  title: true,
  status: true,
  state: true,
  needs: true,
  agent: true,
});
export type OperationSummary = z.infer<typeof operationSummarySchema>;

const missionShape = {
  name: z.string(),
  stage: z.enum(MISSION_STAGES).describe("Its column on the missions board"),
  hasFleet: z.boolean().describe("Whether a fleet is at work on it"),
  goals: z.object({ met: z.number(), total: z.number() }),
  progress: z
    .object({ total: z.number(), statuses: z.partialRecord(z.enum(TASK_STATUSES), z.number()) })
    .describe("How many operations it has, and how many in each status"),
  lint: z.array(lintFindingSchema),
};

/** The mission fields returned in lists. `mission.show` returns all fields. */
export const missionCardSchema = cardSchema
  .pick({
    id: true,
    title: true,
    status: true,
    state: true,
    labels: true,
    file: true,
    branch: true,
    worktree: true,
    project: true,
    agent: true,
    priority: true,
    archived: true,
    updatedAt: true,
    blockedBy: true,
    paused: true,
    canRemove: true,
  })

  .extend(missionShape);
export type MissionCard = z.infer<typeof missionCardSchema>;

export const missionNameSchema = missionCardSchema.pick({
  id: true,
  name: true,
  stage: true,
  archived: true,
});
export type MissionName = z.infer<typeof missionNameSchema>;

export const missionViewSchema = taskViewSchema.extend({
  ...missionShape,
  operations: z.array(operationSummarySchema),
  folder: z.string(),
  logConflicts: z
    .array(z.object({ field: z.string(), log: z.string(), dossier: z.string() }))
    .describe("Where the log and the dossier were both changed"),
});
export type MissionView = z.infer<typeof missionViewSchema>;

export const missionTimelineEntrySchema = z.object({
  at: z.string(),
  kind: z.enum(TIMELINE_ITEM_KINDS),
  task: z.string().describe("The mission, or the operation that it is about"),
  text: z.string(),
  status: z.enum(TASK_STATUSES).nullable(),
  by: z.string().nullable(),
});

export const textFileSchema = z.object({ file: z.string(), text: z.string() });
export type TextFile = z.infer<typeof textFileSchema>;
