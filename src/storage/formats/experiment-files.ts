/**
 * Formats of eval case and experiment files. An eval case's body is its brief and criteria; an experiment's body is the
 * learning under test.
 */
import {
  EXPERIMENT_ARMS,
  EXPERIMENT_DECISIONS,
  type ExperimentTrial,
  MAX_RUNS_PER_ARM,
  TRIAL_OUTCOMES,
} from "../../core/learning/experiments.ts";
import { FAILURE_KINDS, type TaskFailure } from "../../core/task/failures.ts";
import { DEFAULT_TASK_FIELDS, type TaskFields } from "../../core/task/task-fields.ts";
import type { FrontmatterFormat } from "./frontmatter.ts";
import { TASK_FIELD_FORMATS } from "./task-file.ts";
import * as values from "./value-readers.ts";
import { isMapping } from "./yaml.ts";

const EVAL_CASE_FIELDS = [
  ...(["title", "project", "agent", "model", "base", "permission", "mode"] as const),
  ...(["environment", "knowledge", "auditor", "maxCost", "maxTokens", "requires"] as const),
];
type EvalCaseField = (typeof EVAL_CASE_FIELDS)[number];

/** Returns the fields that a re-run copies from the failed task. */
export function pickEvalCaseFields<Source extends { [Field in EvalCaseField]?: unknown }>(source: Source) {
  return Object.fromEntries(EVAL_CASE_FIELDS.map((field) => [field, source[field]])) as Pick<
    Source,
    EvalCaseField
  >;
}

export type EvalCaseFrontmatter = Pick<TaskFields, EvalCaseField> & TaskFailure & { source: string | null };

export const evalCaseFormat: FrontmatterFormat<EvalCaseFrontmatter> = {
  defaults: {
    ...pickEvalCaseFields(DEFAULT_TASK_FIELDS),
    source: null,
    kind: "check",
    subject: "",
    gist: "",
  },
  fields: {
    ...pickEvalCaseFields(TASK_FIELD_FORMATS),
    source: { read: values.readTaskId },
    kind: { read: values.createEnumReader(FAILURE_KINDS) },
    subject: { read: values.readString },
    gist: { read: values.readString },
  },
  validate({ project, base }, body) {
    if (!project || !base || !body.trim())
      throw new Error("An eval case needs a `project`, a `base` commit, and a brief below its fields.");
  },
};

export interface ExperimentFrontmatter {
  case: string;
  at: string;
  /** Number of runs per arm. */
  runs: number;
  /** The finished trials. Results are retained after the trial tasks are deleted. */
  results: ExperimentTrial[];
  decision: (typeof EXPERIMENT_DECISIONS)[number] | null;
}

function readTrial(raw: unknown): ExperimentTrial {
  if (!isMapping(raw)) throw new Error("each result takes an `arm`, a `run` and an `outcome`.");
  const cost = raw.cost ? Number(raw.cost) : null;
  if (Number.isNaN(cost)) throw new Error("a `cost` is a number of dollars.");
  return {
    arm: values.createEnumReader(EXPERIMENT_ARMS)(raw.arm),
    run: values.readCount(raw.run),
    task: raw.task ? values.readTaskId(raw.task) : null,
    outcome: values.createEnumReader(TRIAL_OUTCOMES)(raw.outcome),
    detail: values.readString(raw.detail ?? ""),
    tokens: values.readCount(raw.tokens ?? "0"),
    cost,
  };
}

export const experimentFormat: FrontmatterFormat<ExperimentFrontmatter> = {
  defaults: { case: "", at: "", runs: 1, results: [], decision: null },
  fields: {
    case: { read: values.readString },
    at: { read: values.readString },
    runs: { read: values.readCount },
    results: { read: (raw) => [raw].flat().map(readTrial) },
    decision: { read: values.createEnumReader(EXPERIMENT_DECISIONS) },
  },
  validate({ runs }) {
    if (runs < 1 || runs > MAX_RUNS_PER_ARM) throw new Error(`\`runs\` is from 1 to ${MAX_RUNS_PER_ARM}.`);
  },
};
