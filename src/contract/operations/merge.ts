import { z } from "zod";
import { createLineSchema, resourceNameSchema } from "../../core/task/field-inputs.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { confirmFlagSchema, createTextSchema, taskIdParamsSchema } from "../schemas/input-schemas.ts";
import { comparisonSchema, mergeStatusSchema, rewindPointSchema } from "../views/merge.ts";
import { taskViewSchema } from "../views/tasks.ts";
import { lifecycleOperations } from "./lifecycle.ts";
import { getFullAccessWarning, taskOperations } from "./tasks.ts";

const CANDIDATE_COUNT_MESSAGE = "Name two or three agents to compare, such as --agent claude --agent codex.";

const commitMessageSchema = createTextSchema("The message").refine(
  (value) => !value.includes("\0"),
  "The message holds a NUL.",
);

export const mergeOperations = {
  "task.merge": defineOperation({
    summary: "Merge a task's work into its base, once the checks pass on the merged result",
    route: "POST /tasks/{id}/merge",
    args: ["id"],
    input: lifecycleOperations["task.accept"].input.extend({
      squash: z.boolean().optional().describe("As one commit, without the branch's history"),
      accept: z.boolean().optional().describe("Accept it too: both happen, or neither"),
      message: commitMessageSchema.optional().describe("The commit message"),
      into: createLineSchema("The branch", 250)
        .optional()
        .describe("A local branch to merge into, in place of its base"),
      skipChecks: z.boolean().optional().describe("Merge without running the checks; this is recorded"),
      skipHooks: z.boolean().optional().describe("Merge without your commit hooks; this is recorded"),
      confirm: confirmFlagSchema,
    }),
    output: taskViewSchema,
  }),
  "merge.status": defineOperation({
    summary: "Show how a task's work stands to its base, and what a merge would meet",
    route: "GET /tasks/{id}/merge",
    args: ["id"],
    input: taskIdParamsSchema,
    output: mergeStatusSchema,
  }),
  "merge.stop": defineOperation({
    summary: "Call off a merge whose checks are still running",
    route: "DELETE /tasks/{id}/merge",
    args: ["id"],
    input: taskIdParamsSchema,
    output: taskViewSchema,
  }),
  "task.update": defineOperation({
    summary: "Take the base's newer commits into a task's branch",
    route: "POST /tasks/{id}/update",
    args: ["id"],
    input: taskIdParamsSchema.extend({
      keepConflicts: z
        .boolean()
        .optional()
        .describe("Leave conflict markers in its worktree, for you to edit"),
    }),
    output: taskViewSchema,
  }),
  "task.resolve": defineOperation({
    summary: "Take in the base, and have the agent resolve the conflicts or mend what stopped the merge",
    route: "POST /tasks/{id}/resolve",
    args: ["id"],
    input: taskIdParamsSchema,
    output: taskViewSchema,
  }),
  "task.commit": defineOperation({
    summary: "Commit what lies uncommitted in a task's worktree, through your hooks",
    route: "POST /tasks/{id}/commit",
    args: ["id"],
    input: taskIdParamsSchema.extend({
      message: commitMessageSchema.optional().describe("The commit message; else the title"),
    }),
    output: taskViewSchema,
  }),
  "task.push": defineOperation({
    summary: "Push a task's branch, with your hooks and credentials",
    route: "POST /tasks/{id}/push",
    args: ["id"],
    input: taskIdParamsSchema.extend({
      base: z.boolean().optional().describe("Push the branch that it was merged into instead"),
      confirm: confirmFlagSchema,
    }),
    output: z.object({ id: z.string(), branch: z.string(), remote: z.string() }),
  }),
  "task.turns": defineOperation({
    summary: "List the ends of a task's turns, to which it can be rewound",
    route: "GET /tasks/{id}/turns",
    args: ["id"],
    input: taskIdParamsSchema,
    output: createPageSchema(rewindPointSchema),
  }),
  "task.rewind": defineOperation({
    summary: "Put a task's files back to the end of a turn; the later work is kept",
    route: "POST /tasks/{id}/rewind",
    args: ["id", "to"],
    input: taskIdParamsSchema.extend({
      to: z
        .string()
        .regex(/^(\d{1,6}|[\da-f]{7,64})$/, "Give a turn's number, or a commit that `task turns` lists.")
        .describe("A turn's number, 0 for the start, or a commit that `task turns` lists"),
      confirm: confirmFlagSchema,
    }),
    output: taskViewSchema,
  }),
  "compare.add": defineOperation({
    summary: "Give one brief to two or three agents, each on a branch of its own",
    route: "POST /comparisons",
    args: ["prompt"],
    input: taskOperations["task.add"].input
      .omit({ agent: true, model: true, team: true, fleet: true, parent: true, newBranch: true })
      .extend({
        agents: z
          .array(resourceNameSchema, CANDIDATE_COUNT_MESSAGE)
          .min(2, CANDIDATE_COUNT_MESSAGE)
          .max(3, CANDIDATE_COUNT_MESSAGE)
          .describe("An agent to give it to"),
      }),
    output: comparisonSchema,
    confirm: getFullAccessWarning,
  }),
  "compare.show": defineOperation({
    summary: "Show the tasks of a comparison side by side; any of their ids will do",
    route: "GET /comparisons/{id}",
    args: ["id"],
    input: taskIdParamsSchema,
    output: comparisonSchema,
  }),
  "compare.keep": defineOperation({
    summary: "Keep one task of a comparison and cancel the others; their branches stay",
    route: "POST /comparisons/{id}/keep",
    args: ["id"],
    input: taskIdParamsSchema,
    output: comparisonSchema,
  }),
};
