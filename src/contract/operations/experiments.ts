import { z } from "zod";
import {
  EXPERIMENT_ARMS,
  EXPERIMENT_DECISIONS,
  EXPERIMENT_FINDINGS,
  MAX_RUNS_PER_ARM,
  TRIAL_OUTCOMES,
} from "../../core/learning/experiments.ts";
import { FAILURE_KINDS } from "../../core/task/failures.ts";
import { resourceNameSchema } from "../../core/task/field-inputs.ts";
import { usageSchema } from "../../core/task/task-schemas.ts";
import { PERMISSION_LEVELS } from "../../core/task/vocabulary.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { paginationShape } from "../schemas/input-schemas.ts";
import { fileNameParamsSchema, learningScopeSchema, learningTextSchema } from "./learning.ts";

const failureShape = { kind: z.enum(FAILURE_KINDS), subject: z.string(), gist: z.string() };

const failureClusterSchema = z.object({
  fingerprint: z.string(),
  ...failureShape,
  project: z.string().nullable(),
  tasks: z.array(z.string()).describe("The tasks that failed so, the newest first"),
  at: z.string(),
  case: z.string().nullable().describe("Its eval case"),
  canRerun: z.boolean().describe("Whether one of its tasks got far enough to make an eval case of"),
});
export type FailureCluster = z.infer<typeof failureClusterSchema>;

const evalCaseSchema = z.object({
  name: z.string(),
  file: z.string(),
  title: z.string(),
  ...failureShape,
  source: z.string().nullable(),
  project: z.string().nullable(),
  agent: z.string().nullable(),
  permission: z.enum(PERMISSION_LEVELS),
  base: z.string().nullable(),
  checks: z.array(z.string()),
  proposal: z.string().describe("A learning to try"),
});
export type EvalCaseView = z.infer<typeof evalCaseSchema>;

const experimentSchema = z.object({
  name: z.string(),
  file: z.string(),
  case: z.string(),
  at: z.string(),
  learning: z.string(),
  trials: z.array(
    usageSchema.extend({
      arm: z.enum(EXPERIMENT_ARMS),
      run: z.number(),
      task: z.string().nullable(),
      outcome: z.enum(TRIAL_OUTCOMES),
      detail: z.string(),
    }),
  ),
  finding: z.enum(EXPERIMENT_FINDINGS).nullable().describe("Null until every trial has ended"),
  usage: usageSchema.nullable(),
  decision: z.enum(EXPERIMENT_DECISIONS).nullable(),
});
export type ExperimentView = z.infer<typeof experimentSchema>;

const listInputSchema = z.strictObject({
  project: resourceNameSchema.optional().describe("Only in this project"),
  ...paginationShape,
});

export const experimentOperations = {
  "failure.list": defineOperation({
    summary: "List recent failures, clustered by fingerprint, the most frequent first",
    route: "GET /failures",
    input: listInputSchema,
    output: createPageSchema(failureClusterSchema),
  }),
  "eval.list": defineOperation({
    summary: "List eval cases",
    route: "GET /evals",
    input: listInputSchema,
    output: createPageSchema(evalCaseSchema),
  }),
  "eval.add": defineOperation({
    summary: "Make an eval case of a failure; one that recurs becomes a case by itself",
    route: "POST /evals",
    args: ["fingerprint"],
    input: z.strictObject({ fingerprint: z.string().describe("As `missionctl failure list` shows it") }),
    output: evalCaseSchema,
  }),
  "eval.remove": defineOperation({
    summary: "Remove an eval case; its experiments stay",
    route: "DELETE /evals/{name}",
    args: ["name"],
    input: fileNameParamsSchema,
    output: fileNameParamsSchema,
    confirm: ({ name }) => `Remove the eval case ${name}?`,
  }),
  "experiment.run": defineOperation({
    summary: "Run an eval case again, with and without a learning",
    route: "POST /experiments",
    args: ["case", "learning"],
    input: z.strictObject({
      case: z.string().describe("The eval case"),
      learning: learningTextSchema.optional().describe("The words to try; the case's proposal if left out"),
      runs: z
        .number()
        .int()
        .min(1)
        .max(MAX_RUNS_PER_ARM)
        .default(1)
        .describe("Runs each way; more tell luck apart"),
    }),
    output: experimentSchema,
  }),
  "experiment.list": defineOperation({
    summary: "List experiments, the newest first",
    route: "GET /experiments",
    input: listInputSchema,
    output: createPageSchema(experimentSchema),
  }),
  "experiment.show": defineOperation({
    summary: "Show an experiment's results and cost",
    route: "GET /experiments/{name}",
    args: ["name"],
    input: fileNameParamsSchema,
    output: experimentSchema,
  }),
  "experiment.promote": defineOperation({
    summary: "Keep an experiment's learning, for the project unless you give another scope",
    route: "POST /experiments/{name}/promote",
    args: ["name"],
    input: fileNameParamsSchema.extend({ scope: learningScopeSchema.default("project") }),
    output: experimentSchema,
  }),
  "experiment.drop": defineOperation({
    summary: "Drop an experiment's learning, and stop its trials if they still run",
    route: "POST /experiments/{name}/drop",
    args: ["name"],
    input: fileNameParamsSchema,
    output: experimentSchema,
  }),
};
