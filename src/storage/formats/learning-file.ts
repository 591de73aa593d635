/** Format of a learning file: the front matter has the learning's source and scope, and the body has its text. */
import { LEARNING_SCOPES, type LearningScope } from "../../core/learning/learning-selection.ts";
import type { FrontmatterFormat } from "./frontmatter.ts";
import * as values from "./value-readers.ts";

export interface LearningFrontmatter {
  /** If null, the scope is inferred from the narrowest of the fields below that is set. */
  scope: LearningScope | null;
  source: string | null;
  /** Ids of later tasks whose reviews gave the same feedback. */
  again: string[];
  /** Id of the first task in the series, if different from `source`. */
  repeats: string | null;
  schedule: string | null;
  agent: string | null;
  project: string | null;
  pinned: boolean;
  retired: boolean;
  /** False after the user has declined to make the learning a standing instruction. */
  propose: boolean;
  at: string | null;
}

export function resolveLearningScope({
  scope,
  source,
  repeats,
  schedule,
  project,
}: LearningFrontmatter): LearningScope {
  return scope ?? ((schedule ?? repeats ?? source) ? "series" : project ? "project" : "agent");
}

const MISSING_TARGET_MESSAGES: Record<LearningScope, string> = {
  series: "a `source` task or a `schedule`",
  agent: "an `agent` or a `project`",
  project: "a `project`",
};

export const learningFormat: FrontmatterFormat<LearningFrontmatter> = {
  defaults: {
    scope: null,
    source: null,
    again: [],
    repeats: null,
    schedule: null,
    agent: null,
    project: null,
    pinned: false,
    retired: false,
    propose: true,
    at: null,
  },
  fields: {
    scope: { read: values.createEnumReader(LEARNING_SCOPES, { series: ["task", "repeats", "schedule"] }) },
    source: { read: values.readTaskId, aliases: ["task"] },
    again: { read: (raw) => values.readDelimitedList(raw).map(values.readTaskId) },
    repeats: { read: values.readTaskId },
    schedule: { read: values.readName },
    agent: { read: values.readName },
    project: { read: values.readName },
    pinned: { read: values.readBoolean },
    retired: { read: values.readBoolean },
    propose: { read: values.readBoolean },
    at: { read: values.readString },
  },
  validate(head, body) {
    const scope = resolveLearningScope(head);
    const target = scope === "series" ? (head.schedule ?? head.repeats ?? head.source) : head[scope];
    if (!target)
      throw new Error(`Nothing says whom this learning is for. Give it ${MISSING_TARGET_MESSAGES[scope]}.`);
    if (!body.trim()) throw new Error("A learning needs its words, below the fields.");
  },
};
