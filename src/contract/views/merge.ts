import { z } from "zod";
import { checkResultSchema, diffStatSchema, taskMergeSchema } from "../../core/task/task-schemas.ts";
import { taskViewSchema } from "./tasks.ts";

const taskReferenceSchema = z.object({ id: z.string(), title: z.string() });

/** The reason that the last merge failed. Cleared when the task's work changes or the server stops. */
const mergeFailureSchema = z.object({
  kind: z.enum(["failed", "hook"]),
  text: z.string(),
  results: z.array(checkResultSchema),
});
export type MergeFailure = z.infer<typeof mergeFailureSchema>;

export const mergeStatusSchema = z.object({
  id: z.string(),
  branch: z.string(),
  base: z.string(),
  isPlainFolder: z.boolean().describe("The base is a folder with no repository of its own"),
  merged: taskMergeSchema.nullable(),
  obstacle: z.string().nullable().describe("Why a merge would be refused right now"),
  behind: z.number().describe("Commits of the base that the branch lacks"),
  conflicts: z.array(z.string()).describe("Files that would conflict with the base"),
  unresolved: z.array(z.string()).describe("Files that still hold conflict markers"),
  uncommitted: z.array(z.string()).describe("Files of its worktree that are not on its branch yet"),
  carries: z.array(taskReferenceSchema).describe("Unmerged tasks whose work would be merged with it"),
  clashes: z
    .array(taskReferenceSchema.extend({ files: z.array(z.string()) }))
    .describe("Open tasks whose work would conflict with its own"),
  untried: z.number().describe("Further open tasks that change its files, and were not tried against it"),
  remote: z.string().nullable(),
  pushed: z.enum(["no", "yes", "behind", "diverged"]).describe("How the remote's copy stood when last seen"),
  step: z.string().nullable().describe("What a merge that is under way is doing"),
  setback: mergeFailureSchema.nullable(),
});
export type MergeStatus = z.infer<typeof mergeStatusSchema>;

export const rewindPointSchema = z.object({
  turn: z.number().nullable().describe("0 is the start; null is work that a rewind set aside"),
  at: z.string(),
  agent: z.string().nullable(),
  asked: z.string().nullable(),
  summary: z.string().nullable(),
  commit: z.string(),
  stat: diffStatSchema,
  isCurrent: z.boolean().describe("Whether the files are at this point now"),
});
export type RewindPointView = z.infer<typeof rewindPointSchema>;

export const comparisonSchema = z.object({
  id: z.string().describe("The first of its tasks"),
  title: z.string(),
  kept: z.string().nullable().describe("The one task that is left when the others are cancelled"),
  rivals: z.array(taskViewSchema.extend({ seconds: z.number().describe("How long its runs took") })),
});
export type Comparison = z.infer<typeof comparisonSchema>;
