import { z } from "zod";
import { cardFieldShape, criterionSchema, detailFieldShape } from "../../core/task/task-fields.ts";
import {
  adviceSchema,
  askSchema,
  attachmentSchema,
  auditResultSchema,
  checkResultSchema,
  diffStatSchema,
  evidenceNoteSchema,
  mentionSchema,
  providedContextSchema,
  pullRequestSchema,
  runSchema,
  scoresSchema,
  usageSchema,
} from "../../core/task/task-schemas.ts";
import {
  BOARD_COLUMNS,
  DISPLAY_STATES,
  LINK_STATES,
  PERMISSION_LEVELS,
  TASK_STATUSES,
  VERIFICATION_VERDICTS,
} from "../../core/task/vocabulary.ts";
import { createPageSchema } from "../pagination/page.ts";
import { holdSchema } from "./admission.ts";

/** The task fields shown in lists and on cards. */
export const cardSchema = z.object({
  ...cardFieldShape,
  id: z.string(),
  state: z.enum(DISPLAY_STATES),
  column: z.enum(BOARD_COLUMNS),
  file: z.string(),
  branch: z.string().nullable(),
  worktree: z.string().nullable(),
  archived: z.boolean(),
  createdAt: z.string(),
  updatedAt: z.string(),
  /** Sequence number of the task's last event. Of two copies of a task, the copy with the higher `seq` is newer. */
  seq: z.number(),
  /** Open asks, including review asks. In lists, long text is truncated and the contents of edits are omitted. */
  asks: z.array(askSchema),
  /** Short reason that the task needs the user's attention, or null if no attention is needed. */
  attention: z.string().nullable(),
  overdue: z.boolean(),
  stale: z.boolean(),
  /** Number of unsatisfied dependencies in `needs`. */
  blockedBy: z.number(),
  /** The assigned agent or, if `agent` is null, the agent that would be selected. */
  assignee: z.string().nullable(),
  /** The statuses that `task.move` accepts from the current status. The gate may still reject `done`. */
  moves: z.array(z.enum(TASK_STATUSES)),
  /** Whether the task can be deleted or archived. */
  canRemove: z.boolean(),
  /** The effective permission: the stricter of `permission` and the agent's `access` ceiling. */
  level: z.enum(PERMISSION_LEVELS),
  /** Whether the task's latest run was sandboxed. */
  confined: z.boolean().nullable(),
  /** The worker that executed the latest run, or null for the local machine. */
  worker: z.string().nullable(),
  /** Time (`movedAt`) and reason (`cause`) of the last status change. */
  movedAt: z.string(),
  cause: z.string().nullable(),
  /** The reason that a queued task is not being dispatched, or null if there is no hold. */
  hold: holdSchema.nullable(),
  /** Automatic retries used (`count`) and allowed (`of`) while the task is in progress. */
  retry: z.object({ count: z.number(), of: z.number() }).nullable(),
  /**
   * Verification result: verified, failed audit, or could not be verified. In Review, the last two are shown as "Needs
   * review".
   */
  verdict: z.enum(VERIFICATION_VERDICTS).nullable(),
  run: runSchema.nullable(),
  /** Description of the agent's current activity. */
  activity: z.string().nullable(),
  stat: diffStatSchema.nullable(),
  checks: z.object({ passed: z.number(), total: z.number() }).nullable(),
  usage: usageSchema.nullable(),
  /** Mean of the user's scores. */
  score: z.number().nullable(),
  /** Whether the task's agent is driven by a script instead of a model. */
  scripted: z.boolean(),
  /** `briefed` is true if the task has a complete brief; `planApproved` is true if the task's plan was approved. */
  briefed: z.boolean(),
  planApproved: z.boolean(),
  /** Name of the mission, if the task is a mission or one of its operations. */
  mission: z.string().nullable(),
  isMission: z.boolean(),
  /** Whether the task and all of its descendants are paused. */
  paused: z.boolean(),
  /** Whether the base branch contains the task's commits. Null if there is nothing to merge. */
  merged: z.boolean().nullable(),
  /** Ids of open tasks whose changes would conflict with this task's changes. */
  conflictsWith: z.array(z.string()),
  pullRequest: pullRequestSchema.nullable(),
  advice: adviceSchema.nullable(),
  mentions: z.array(mentionSchema),
});
export type Card = z.infer<typeof cardSchema>;

export const taskViewSchema = cardSchema.extend({
  ...detailFieldShape,
  criteria: z.array(criterionSchema.extend({ met: z.boolean() })),
  summary: z.string().nullable(),
  results: z.array(checkResultSchema),
  audit: z.array(auditResultSchema),
  /** The commit that `results` and `audit` refer to, and the error if some results could not be obtained. */
  verified: z.object({ commit: z.string(), error: z.string().nullable() }).nullable(),
  /** Whether `task.verify` would be accepted in the current state. */
  canVerify: z.boolean(),
  links: z.array(z.object({ id: z.string(), title: z.string().nullable(), state: z.enum(LINK_STATES) })),
  scores: scoresSchema,
  attachments: z.array(attachmentSchema),
  /** Names of the fields that can no longer be edited. */
  fixed: z.array(z.string()),
  /** Human-readable reasons that accepting the task would fail the gate. */
  unmet: z.array(z.string()),
  /** The `seq` of each message or answer that has not been delivered to the agent. */
  unheard: z.array(z.number()),
  /** `commit` is the task's latest saved commit; `reviewed` is the commit that the user last returned for changes. */
  commit: z.string().nullable(),
  reviewed: z.string().nullable(),
  given: providedContextSchema,
  evidenceNotes: z.array(evidenceNoteSchema),
});
export type TaskView = z.infer<typeof taskViewSchema>;

export const columnViewSchema = createPageSchema(cardSchema).extend({
  attention: z.number(),
  overdue: z.number(),
  stale: z.number(),
});
export type ColumnView = z.infer<typeof columnViewSchema>;
