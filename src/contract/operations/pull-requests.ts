import { z } from "zod";
import { createLineSchema } from "../../core/task/field-inputs.ts";
import { defineOperation } from "../operation.ts";
import {
  confirmFlagSchema,
  createTokenSchema,
  createUrlSchema,
  emptyInputSchema,
  taskIdParamsSchema,
} from "../schemas/input-schemas.ts";
import { githubViewSchema, pullViewSchema } from "../views/pull-requests.ts";
import { taskViewSchema } from "../views/tasks.ts";

const commentIdsSchema = z.array(z.string()).max(10_000).optional();

export const pullRequestOperations = {
  "github.show": defineOperation({
    summary: "Say how GitHub is reached, and which projects are on it",
    route: "GET /github",
    input: emptyInputSchema,
    output: githubViewSchema,
  }),
  "github.connect": defineOperation({
    summary: "Check a GitHub token and keep it",
    route: "PUT /github",
    args: ["token"],
    input: z.strictObject({
      token: createTokenSchema("The token").describe(
        "It needs to write pull requests, and to read checks and issues",
      ),
      api: createUrlSchema("The API address")
        .optional()
        .describe("For Enterprise Server: https://HOST/api/v3"),
    }),
    output: githubViewSchema,
  }),
  "github.disconnect": defineOperation({
    summary: "Forget the GitHub token",
    route: "DELETE /github",
    input: emptyInputSchema,
    output: githubViewSchema,
  }),
  "pull.open": defineOperation({
    summary: "Push a task's branch and open a pull request; if it has one, push its newer work",
    route: "POST /tasks/{id}/pull",
    args: ["id"],
    input: taskIdParamsSchema.extend({
      title: createLineSchema("The title", 256).optional().describe("The task's title if left out"),
      draft: z.boolean().optional().describe("Open it as a draft"),
      base: createLineSchema("The base branch", 250)
        .optional()
        .describe("The branch to merge into, if not the task's base"),
      repository: createLineSchema("The repository", 250)
        .optional()
        .describe("As OWNER/NAME, where the remote is a fork"),
      confirm: confirmFlagSchema,
    }),
    output: taskViewSchema,
  }),
  "pull.show": defineOperation({
    summary: "Read a task's pull request from GitHub, or else preview the one that would be opened",
    route: "GET /tasks/{id}/pull",
    args: ["id"],
    input: taskIdParamsSchema,
    output: pullViewSchema,
  }),
  "pull.return": defineOperation({
    summary: "Give the new review comments of a task's pull request to its agent",
    route: "POST /tasks/{id}/pull/return",
    args: ["id"],
    input: taskIdParamsSchema.extend({
      comments: commentIdsSchema.describe("The id of a comment to give; else all but outsiders' are given"),
      outsiders: z
        .boolean()
        .optional()
        .describe("Give those of people who are no part of the repository too"),
      dismiss: commentIdsSchema.describe("The id of a comment that is neither given nor offered again"),
    }),
    output: taskViewSchema,
  }),
};
