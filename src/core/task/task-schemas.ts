/** Schemas for the task components that events store and the API returns. */

import { z } from "zod";
import { actionSchema } from "./action.ts";
import { taskFieldsSchema } from "./task-fields.ts";
import { ASK_KINDS, RUN_PURPOSES, SCORE_DIMENSIONS } from "./vocabulary.ts";

export const usageSchema = z.object({
  tokens: z.number(),
  /** The cost in US dollars, or null if the agent reported no cost. */
  cost: z.number().nullable(),
  /** Whether part of `cost` was estimated from the price table. */
  estimated: z.boolean().optional(),
  /** The number of tokens not covered by `cost`, if only some tokens have a price. */
  unpriced: z.number().optional(),
});
export type Usage = z.infer<typeof usageSchema>;

export const askSchema = z.object({
  id: z.string(),
  task: z.string(),
  kind: z.enum(ASK_KINDS),
  text: z.string(),
  at: z.string(),
  /** The reason for a permission ask, or the stderr of a failed agent. */
  detail: z.string().optional(),
  /** Answers that the agent suggests. */
  options: z.array(z.string()).optional(),
  action: actionSchema.optional(),
  /** The project rule that "always allow" would add. */
  rule: z.string().optional(),
  /** The paths that the sandbox would block. Allowing the ask grants the task access to these paths. */
  opens: z.array(z.string()).optional(),
  /** For a budget ask, the cap that `allow` lifts. */
  cap: z.enum(["task", "day"]).optional(),
  /** For a task cap, the usage of the task and its descendants when the ask was opened. */
  used: usageSchema.optional(),
  /** The id of a cancelled or deleted dependency. Such an ask accepts only one of its `options` as the answer. */
  link: z.string().optional(),
  /** The schedule that was disabled after repeated failures. A retry re-enables the schedule. */
  schedule: z.string().optional(),
  /** A file edit or an agent's proposal that awaits confirmation. An ask with `edit` does not block a run. */
  edit: taskFieldsSchema.partial().optional(),
  isProposal: z.boolean().optional(),
});
export type Ask = z.infer<typeof askSchema>;

export const workspaceSchema = z.object({
  branch: z.string(),
  base: z.string(),
  /** The commit that the task's diff is computed against. */
  baseCommit: z.string(),
  /** The path of the user's checkout if the task runs there instead of in a worktree, otherwise null. */
  checkout: z.string().nullable(),
  /** Whether `branch` is in the shadow repository of a non-git directory. */
  inShadow: z.boolean(),
  /** The git-ignored files that were copied into the worktree. These files are never committed. */
  copied: z.array(z.string()),
});
export type Workspace = z.infer<typeof workspaceSchema>;

export const diffStatSchema = z.object({ files: z.number(), added: z.number(), removed: z.number() });
export type DiffStat = z.infer<typeof diffStatSchema>;

export const checkResultSchema = z.object({
  command: z.string(),
  passed: z.boolean(),
  output: z.string(),
  /** True if the shell could not find or execute `command`. */ isMissing: z.boolean().optional(),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

export const auditResultSchema = z.object({ criterion: z.string(), met: z.boolean(), evidence: z.string() });
export type AuditResult = z.infer<typeof auditResultSchema>;

export const verificationSchema = z.object({
  commit: z.string(),
  results: z.array(checkResultSchema),
  audit: z.array(auditResultSchema),
  /** The reason that part of the verification could not run, or null. */
  error: z.string().nullable(),
});
export type Verification = z.infer<typeof verificationSchema>;

/** A provider's rate or usage limit, which blocks every task of `agent` until the time `until`. */
export const usageLimitSchema = z.object({ agent: z.string(), until: z.string(), message: z.string() });
export type UsageLimit = z.infer<typeof usageLimitSchema>;

export const scoresSchema = z.partialRecord(z.enum(SCORE_DIMENSIONS), z.number().int().min(1).max(5));
export type Scores = z.infer<typeof scoresSchema>;

export const attachmentSchema = z.object({
  name: z.string(),
  mediaType: z.string(),
  bytes: z.number(),
  pages: z.number().nullable(),
});
export type Attachment = z.infer<typeof attachmentSchema>;

export const runSchema = z.object({
  id: z.string(),
  agent: z.string(),
  purpose: z.enum(RUN_PURPOSES),
  /** The requested model, or null for the agent's default. */
  model: z.string().nullable(),
  startedAt: z.string(),
  /** Whether the run is sandboxed. Null until its process has started. */
  confined: z.boolean().nullable(),
  /** Whether the run executes on a remote worker. */
  isRemote: z.boolean(),
  verifying: z.boolean(),
  /** The time of the run's last activity if its lease has expired, otherwise null. */
  stalledSince: z.string().nullable(),
});
export type Run = z.infer<typeof runSchema>;

export const lineCommentSchema = z.object({
  path: z.string(),
  line: z.number().int().min(1),
  /** `old` for a removed line, otherwise `new`. */
  side: z.enum(["new", "old"]).default("new"),
  /** The text of the line when the user wrote the comment. */
  quote: z.string().default(""),
  text: z.string(),
});
export type LineComment = z.infer<typeof lineCommentSchema>;

export const taskMergeSchema = z.object({
  /** The task commit that was merged. Later commits are not merged. */
  work: z.string(),
  into: z.string(),
  /** `outside` means that the merge was made externally and only detected. */
  how: z.enum(["merge", "squash", "outside"]),
  /** The new tip of the base branch, or null if Mission Control did not make the merge. */
  commit: z.string().nullable(),
});
export type TaskMerge = z.infer<typeof taskMergeSchema>;

export const pullRequestSchema = z.object({
  url: z.string(),
  number: z.number(),
  state: z.enum(["open", "draft", "merged", "closed"]),
  checks: z.object({ passed: z.number(), failed: z.number(), pending: z.number() }),
  /** The number of review comments not yet sent to the agent. */
  comments: z.number(),
  /**
   * The ids of the comments that were sent or dismissed. A timestamp is insufficient: comment times have one-second
   * resolution and arrive out of order.
   */
  settled: z.array(z.string()),
});
export type PullRequest = z.infer<typeof pullRequestSchema>;

export const adviceSchema = z.object({
  state: z.enum(["convening", "reviewed", "failed"]),
  /** The commit that the advisors reviewed. */
  commit: z.string(),
  verdict: z.enum(["accept", "return", "split"]).nullable(),
});
export type Advice = z.infer<typeof adviceSchema>;

export const mentionSchema = z.object({
  agent: z.string(),
  /** The `seq` of the message event that mentions `agent`. */
  message: z.number(),
  state: z.enum(["pending", "seen", "answered"]),
  /** The id of the task in which `agent` handles the mention if that is a different task, otherwise null. */
  by: z.string().nullable(),
});
export type Mention = z.infer<typeof mentionSchema>;

/** Evidence that an agent submits for a mission condition. The condition is not met until the user ticks it. */
export const evidenceNoteSchema = z.object({ criterion: z.string(), text: z.string(), by: z.string() });
export type EvidenceNote = z.infer<typeof evidenceNoteSchema>;

/** One terminal of a fleet. A row that has no operation and is not the commander is a floater. */
export const fleetRowSchema = z.object({
  agent: z.string(),
  operation: z.string().nullable(),
  isCommander: z.boolean(),
});
export type FleetRow = z.infer<typeof fleetRowSchema>;

/** The context that a session received at its start, in addition to the brief. */
export const providedContextSchema = z.object({
  learnings: z.array(z.object({ name: z.string(), text: z.string() })),
  /** The notes from the task's knowledge set. */
  notes: z.array(z.string()),
});
export type ProvidedContext = z.infer<typeof providedContextSchema>;
