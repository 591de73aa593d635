import { z } from "zod";
import { actionSchema } from "./action.ts";
import { taskFieldsSchema } from "./task-fields.ts";
import {
  adviceSchema,
  askSchema,
  attachmentSchema,
  diffStatSchema,
  evidenceNoteSchema,
  fleetRowSchema,
  lineCommentSchema,
  mentionSchema,
  providedContextSchema,
  pullRequestSchema,
  scoresSchema,
  taskMergeSchema,
  usageLimitSchema,
  usageSchema,
  verificationSchema,
  workspaceSchema,
} from "./task-schemas.ts";
import { RUN_PURPOSES, TASK_STATUSES } from "./vocabulary.ts";

const actorSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("person"), via: z.enum(["file", "token", "slack"]).optional() }),
  /** An agent that runs `task` and acts on another task: a commander, a lead or the planner. */
  z.object({ kind: z.literal("delegate"), name: z.string(), task: z.string() }),
  z.object({ kind: z.literal("agent"), name: z.string(), run: z.string() }),
  z.object({ kind: z.literal("system") }),
]);
export type Actor = z.infer<typeof actorSchema>;

export const USER_ACTOR: Actor = { kind: "person" };
export const FILE_EDIT_ACTOR: Actor = { kind: "person", via: "file" };
export const SYSTEM_ACTOR: Actor = { kind: "system" };

const TRANSITION_CAUSES = [
  ...["started", "taken", "dispatched", "asked", "answered", "retried", "returned", "stopped"],
  ...["dismissed", "interrupted", "lost", "failed", "checks-failed", "delivered", "woken"],
  ...["accepted", "forced", "verified", "cancelled", "reopened"],
  ...["verifying", "rechecking", "limited", "paused", "unfinished"],
] as const;
export type TransitionCause = (typeof TRANSITION_CAUSES)[number];

export const RUN_OUTCOMES = [
  ...["delivered", "planned", "stopped", "failed", "lost"],
  ...["interrupted", "parked", "delegated", "limited", "verified"],
] as const;
export type RunOutcome = (typeof RUN_OUTCOMES)[number];

function defineEvent<const Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({ type: z.literal(type), ...shape });
}

/** The event payloads, before the store adds `seq`, `at`, `actor` and `rev`. */
const newEventSchema = z.discriminatedUnion("type", [
  defineEvent("created", {
    file: z.string(),
    fields: taskFieldsSchema.partial(),
    titleIsDerived: z.boolean(),
  }),
  defineEvent("edited", {
    changes: taskFieldsSchema.omit({ status: true }).partial(),
    /** The texts of the criteria that an acceptance ticks with this edit. */
    accepted: z.array(z.string()).optional(),
  }),
  defineEvent("edit-refused", { reason: z.string() }),
  defineEvent("filed", { file: z.string() }),
  defineEvent("moved", {
    from: z.enum(TASK_STATUSES),
    to: z.enum(TASK_STATUSES),
    cause: z.enum(TRANSITION_CAUSES),
    note: z.string().optional(),
  }),
  /** A message with `withheld` is visible only to the user and is not sent to any agent of the task. */
  defineEvent("message", {
    text: z.string(),
    wakes: z.boolean(),
    withheld: z.literal(true).optional(),
    comments: z.array(lineCommentSchema).optional(),
  }),
  /** A note from the server, sent to the agent in its next prompt. */
  defineEvent("noted", { text: z.string(), wakes: z.boolean() }),
  /** A notice from the server to the user. */
  defineEvent("notice", { text: z.string() }),
  defineEvent("attached", { attachment: attachmentSchema }),
  defineEvent("detached", { name: z.string() }),
  defineEvent("run-started", {
    run: z.string(),
    agent: z.string(),
    purpose: z.enum(RUN_PURPOSES),
    model: z.string().optional(),
    isRemote: z.boolean().optional(),
  }),
  defineEvent("prepared", {
    workspace: workspaceSchema,
    confined: z.boolean(),
    worker: z.string().optional(),
  }),
  /** The task's branch was created before its first run, as the base for its children. */
  defineEvent("branched", { workspace: workspaceSchema }),
  /** The agent's session has received the brief and `notes`. `model` is the model that the agent reports. */
  defineEvent("heard", { session: z.string(), notes: z.array(z.number()), model: z.string().optional() }),
  defineEvent("run-ended", { run: z.string(), outcome: z.enum(RUN_OUTCOMES), error: z.string().optional() }),
  defineEvent("asked", { ask: askSchema.omit({ id: true, task: true, at: true }) }),
  defineEvent("answered", {
    ask: z.string(),
    text: z.string(),
    allowed: z.boolean().optional(),
    note: z.string().optional(),
  }),
  defineEvent("withdrawn", { ask: z.string() }),
  /**
   * A permission request was decided without an ask: by the policy, or by `grant`, an earlier approval that this event
   * consumes.
   */
  defineEvent("decided", {
    action: actionSchema,
    allowed: z.boolean(),
    reason: z.string(),
    grant: z.string().optional(),
  }),
  defineEvent("progress", { text: z.string() }),
  /** `aside` marks the usage of an auxiliary run, such as an advisor's. */
  defineEvent("used", {
    run: z.string(),
    agent: z.string(),
    usage: usageSchema,
    aside: z.boolean().optional(),
  }),
  defineEvent("stalled", { since: z.string() }),
  defineEvent("revived", {}),
  defineEvent("limited", { limit: usageLimitSchema }),
  /** The worktree was removed. `kept` is the directory with the ignored files that cannot be regenerated. */
  defineEvent("retired", { kept: z.string().nullable() }),
  defineEvent("summarised", { summary: z.string() }),
  defineEvent("saved", { commit: z.string(), stat: diffStatSchema, unseen: z.boolean().optional() }),
  defineEvent("restored", {}),
  defineEvent("checkout-confirmed", {}),
  defineEvent("verifying", {}),
  defineEvent("verified", verificationSchema.shape),
  defineEvent("scored", { scores: scoresSchema, comment: z.string() }),
  defineEvent("given", providedContextSchema.shape),
  /** The agent retrieved `notes` from its knowledge set. */
  defineEvent("consulted", { notes: z.array(z.string()) }),
  defineEvent("learned", { learning: z.string(), text: z.string() }),
  /** `merge` is null if an earlier merge has been reverted. */
  defineEvent("merged", { merge: taskMergeSchema.nullable() }),
  /** The base at `baseCommit` was merged into the task's branch. Later diffs are computed against `baseCommit`. */
  defineEvent("updated", { baseCommit: z.string(), conflicts: z.array(z.string()) }),
  /** `from` is the commit before the rewind, which `ref` keeps reachable. */
  defineEvent("rewound", { to: z.string(), from: z.string(), ref: z.string(), baseCommit: z.string() }),
  defineEvent("pull-request", { pullRequest: pullRequestSchema }),
  defineEvent("advised", { advice: adviceSchema, agents: z.array(z.string()).optional() }),
  defineEvent("mentioned", { mention: mentionSchema }),
  defineEvent("evidenced", { note: evidenceNoteSchema }),
  defineEvent("documented", { document: z.string(), by: z.string().nullable() }),
  defineEvent("launched", { rows: z.array(fleetRowSchema) }),
  defineEvent("paused", { paused: z.boolean() }),
]);
export type NewTaskEvent = z.infer<typeof newEventSchema>;

export const taskEventSchema = z.intersection(
  z.object({
    seq: z.number(),
    at: z.string(),
    rev: z.number(),
    actor: actorSchema,
    /** The file edit that caused this event. Makes a repeated save of the same editor buffer idempotent. */
    buffer: z.object({ rev: z.number(), changes: taskFieldsSchema.partial() }).optional(),
  }),
  newEventSchema,
);
export type TaskEvent = z.infer<typeof taskEventSchema>;
export type TaskEventOfType<Type extends TaskEvent["type"]> = Extract<TaskEvent, { type: Type }>;
