import { z } from "zod";
import { lineCommentSchema, pullRequestSchema } from "../../core/task/task-schemas.ts";

export const githubViewSchema = z.object({
  api: z.string(),
  /** Source of the token, or null if no token is configured. */
  from: z.enum(["secrets", "environment"]).nullable(),
  login: z.string().nullable(),
  /** Error from the last attempt to read pull requests, or null if that attempt succeeded. */
  problem: z.string().nullable(),
  projects: z.array(z.object({ project: z.string(), repository: z.string() })),
});
export type GitHubView = z.infer<typeof githubViewSchema>;

const pullCheckSchema = z.object({
  name: z.string(),
  result: z.enum(["passed", "failed", "pending"]),
  url: z.string().nullable(),
});
export type PullCheck = z.infer<typeof pullCheckSchema>;

const pullCommentSchema = z.object({
  /** Includes a hash of `text`, so that selecting a comment by id selects exactly the text that the user read. */
  id: z.string(),
  author: z.string(),
  /** Whether the author is neither an owner, a member nor a collaborator of the repository. */
  isOutsider: z.boolean(),
  at: z.string(),
  text: z.string(),
  place: lineCommentSchema.omit({ text: true }).nullable(),
});
export type PullComment = z.infer<typeof pullCommentSchema>;

export const pullViewSchema = z.object({
  pullRequest: pullRequestSchema.nullable(),
  checks: z.array(pullCheckSchema),
  /** Review comments that have not been sent to the agent, oldest first. */
  comments: z.array(pullCommentSchema),
  /** Whether the task has commits that are not in the pull request. */
  hasUnpushed: z.boolean(),
  /** The pull request that `pull.open` would create. Set only for a task without an open pull request. */
  preview: z
    .object({
      repository: z.string(),
      branch: z.string(),
      base: z.string(),
      title: z.string(),
      body: z.string(),
    })
    .nullable(),
});
export type PullView = z.infer<typeof pullViewSchema>;
