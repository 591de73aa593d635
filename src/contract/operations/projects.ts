import { z } from "zod";
import { createLineSchema, requiredLabelsSchema, resourceNameSchema } from "../../core/task/field-inputs.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { emptyInputSchema, nameParamsSchema } from "../schemas/input-schemas.ts";
import { environmentViewSchema, projectViewSchema } from "../views/projects.ts";

const variableNameSchema = z
  .string()
  .regex(
    /^[A-Za-z_]\w*$/,
    "A variable's name has letters, digits and underscores, and starts with no digit.",
  );

export const projectOperations = {
  "project.add": defineOperation({
    summary: "Add a git repository or a plain folder",
    route: "POST /projects",
    args: ["path"],
    input: z.strictObject({
      path: createLineSchema("The path", 4096).describe("An absolute path; `~` is your home folder"),
      name: resourceNameSchema.optional().describe("The folder's name if left out"),
    }),
    output: projectViewSchema,
  }),
  "project.list": defineOperation({
    summary: "List projects",
    route: "GET /projects",
    input: emptyInputSchema,
    output: createPageSchema(projectViewSchema),
  }),
  "project.edit": defineOperation({
    summary: "Change a project's defaults, context or rules; a list replaces the old list",
    route: "PATCH /projects/{name}",
    args: ["name"],
    input: nameParamsSchema.extend({
      path: createLineSchema("The path", 4096).optional().describe("Where its folder is now"),
      base: createLineSchema("The base branch", 250)
        .nullable()
        .optional()
        .describe("The branch that tasks start from"),
      agent: resourceNameSchema.nullable().optional().describe("The agent of tasks that name none"),
      environment: resourceNameSchema
        .nullable()
        .optional()
        .describe("The environment of tasks that name none"),
      check: z
        .string()
        .trim()
        .min(1)
        .max(2000)
        .nullable()
        .optional()
        .describe("A command that every task's work must pass"),
      dev: createLineSchema("The dev command", 2000)
        .nullable()
        .optional()
        .describe("A command that serves a preview on $PORT"),
      auditor: resourceNameSchema.nullable().optional().describe("The auditor of tasks that name none"),
      requires: requiredLabelsSchema.optional().describe("A label that a worker must have to run its tasks"),
      context: z.string().max(100_000).optional().describe("Standing context for agents"),
      rules: z
        .array(createLineSchema("A rule", 10_000))
        .optional()
        .describe("Something that is always allowed"),
      writable: z
        .array(createLineSchema("A path", 4096))
        .optional()
        .describe("A path that confined runs may write"),
      variables: z
        .array(
          z
            .string()
            .regex(
              /^[\w*]{1,200}$/,
              "A variable name has only letters, digits, _ and the wildcard *. Set values in an environment.",
            ),
        )
        .optional()
        .describe("The name of a variable of the server that confined runs inherit"),
    }),
    output: projectViewSchema,
  }),
  "project.remove": defineOperation({
    summary: "Remove a project that has no open task; its folder is not touched",
    route: "DELETE /projects/{name}",
    args: ["name"],
    input: nameParamsSchema,
    output: nameParamsSchema,
    confirm: (input) => `Remove the project ${input.name}? Its folder is not touched.`,
  }),
  "project.branches": defineOperation({
    summary: "List a project's branches, the latest first",
    route: "GET /projects/{name}/branches",
    args: ["name"],
    input: nameParamsSchema,
    output: createPageSchema(z.string()).extend({
      base: z.string().nullable().describe("What tasks start from by default; null in a plain folder"),
      checkedOut: z.string().nullable().describe("The branch of your own checkout"),
    }),
  }),
  "project.suggest": defineOperation({
    summary:
      "Complete the path of a folder to add; with no path, list the repositories that you last worked in",
    route: "GET /folders",
    args: ["path"],
    input: z.strictObject({ path: z.string().max(4096).default("") }),
    output: createPageSchema(z.object({ path: z.string(), repository: z.boolean() })),
  }),
  "environment.list": defineOperation({
    summary: "List environments",
    route: "GET /environments",
    input: emptyInputSchema,
    output: createPageSchema(environmentViewSchema),
  }),
  "environment.set": defineOperation({
    summary: "Create or change an environment",
    route: "PUT /environments/{name}",
    args: ["name"],
    input: nameParamsSchema.extend({
      variables: z
        .record(variableNameSchema, z.string().nullable())
        .optional()
        .describe("A variable, as NAME=value; null removes it"),
      secrets: z
        .record(variableNameSchema, z.string().min(1, "A secret cannot be empty.").nullable())
        .optional()
        .describe("A secret, as NAME=value; null removes it"),
      setup: z.string().max(10_000).nullable().optional().describe("A command to run in each new worktree"),
      copy: z
        .array(createLineSchema("A file", 4096))
        .optional()
        .describe("An ignored file or pattern to copy in"),
    }),
    output: environmentViewSchema,
  }),
  "environment.remove": defineOperation({
    summary: "Remove an environment and its secrets",
    route: "DELETE /environments/{name}",
    args: ["name"],
    input: nameParamsSchema,
    output: nameParamsSchema,
    confirm: (input) => `Remove the environment ${input.name} and its secrets?`,
  }),
};
