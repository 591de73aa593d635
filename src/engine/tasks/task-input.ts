/** Converts API input to task fields. */

import type { ParsedOperationInput } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { TaskChanges } from "../../core/lifecycle/commands.ts";
import { withCanonicalNames } from "../../core/lifecycle/references.ts";
import { isFullBrief } from "../../core/task/brief.ts";
import { createCheckCriterion, parseCriterion, validateCriteriaLimits } from "../../core/task/criteria.ts";
import { shouldMergeChildren } from "../../core/task/task.ts";
import {
  type Criterion,
  DEFAULT_TASK_FIELDS,
  getChangedFields,
  type TaskFields,
} from "../../core/task/task-fields.ts";
import { deriveTitle } from "../../core/task/title.ts";

import { normaliseTaskBody } from "../../storage/formats/task-body.ts";
import type { Store } from "../../storage/store.ts";
import { findDefaultProject, resolveProject } from "../projects/projects.ts";
import { collectKnownNames, type NameSources, resolveDefaultAgent } from "./decision-context.ts";

/**
 * Returns the prompt and criteria. A "Done when" list in the prompt is moved to the criteria, as in a task file, and
 * `input.checks` are appended.
 */
export function parseBriefInput(
  input: { prompt?: string; criteria?: string[]; checks?: string[] },
  existingCriteria: Criterion[],
) {
  const body = input.prompt === undefined ? null : normaliseTaskBody(input.prompt);
  const explicitCriteria = input.criteria?.map(parseCriterion) ?? existingCriteria;
  if (explicitCriteria.some(({ text }) => !text))
    throw new DomainError("invalid", "A criterion is empty. Say what must be true.");
  const texts = new Set(explicitCriteria.map(({ text }) => text));
  const promptCriteria = body?.criteria.filter(({ text }) => !texts.has(text)) ?? [];
  const checks = (input.checks ?? []).filter(
    (command) => !explicitCriteria.some(({ check }) => check === command),
  );
  const criteria = [...promptCriteria, ...explicitCriteria, ...checks.map(createCheckCriterion)];
  const limitError = validateCriteriaLimits(criteria);
  if (limitError) throw new DomainError("too_large", limitError);
  return { prompt: body?.prompt, criteria };
}

export function dedupeLabelsAndNeeds({ labels, needs }: Pick<TaskChanges, "labels" | "needs">): TaskChanges {
  return { labels: labels && [...new Set(labels)], needs: needs && [...new Set(needs)] };
}

export async function validateBaseBranch(
  store: Store,
  project: string | null | undefined,
  base: string | null | undefined,
) {
  if (project && base) await resolveProject(store, project).repository.validateBase(base);
}

const DEFAULT_MULTITASK_WORKER_COUNT = 3;

/**
 * Parses `/multitask 4 TEXT`, which assigns TEXT to a temporary team of four. Returns null if `text` is not a
 * `/multitask` command.
 */
function parseMultitaskCommand(text: string): { workers: number; prompt: string } | null {
  const [, count, prompt] = /^\s*\/multitask(?:\s+([1-9]\d?))?(?:\s+|$)(.*)$/is.exec(text) ?? [];
  if (prompt === "")
    throw new DomainError("invalid", "Say what the team should do, as in `/multitask 3 Translate the docs`.");
  return prompt ? { workers: Number(count ?? DEFAULT_MULTITASK_WORKER_COUNT), prompt } : null;
}

export function buildTaskFields(
  deps: NameSources,
  input: ParsedOperationInput<"task.add">,
  source: TaskFields["source"],
): TaskFields {
  const multitask = parseMultitaskCommand(input.prompt);
  const { prompt = "", criteria } = parseBriefInput(
    { ...input, prompt: multitask?.prompt ?? input.prompt },
    [],
  );
  const parent = input.parent ? deps.store.index.get(input.parent) : null;
  // Work that is merged into the parent's branch is covered by the parent's review.
  const isMergedIntoParent =
    parent &&
    shouldMergeChildren(parent) &&
    (input.project ?? parent.project) === parent.project &&
    !input.base &&
    input.newBranch !== false;
  const hasFullBrief = !parent && isFullBrief(prompt);
  const names = collectKnownNames(deps);
  const fields = withCanonicalNames(
    {
      ...DEFAULT_TASK_FIELDS,
      ...getChangedFields(DEFAULT_TASK_FIELDS, {
        ...input,
        ...dedupeLabelsAndNeeds(input),
        prompt,
        criteria,
      }),
      title: input.title ?? (deriveTitle(prompt) || deriveTitle(criteria[0]?.text ?? "") || "Untitled"),
      project: input.project ?? parent?.project ?? findDefaultProject(deps.store),
      mode: (input.plan ?? (!input.mode && hasFullBrief)) ? "plan" : (input.mode ?? "act"),
      review: input.review ?? (isMergedIntoParent ? "none" : hasFullBrief ? "score" : "accept"),
      fleet: input.fleet ?? multitask?.workers ?? null,
      source,
    } satisfies TaskFields,
    names,
  );
  return input.start && !fields.agent && !fields.team
    ? { ...fields, agent: resolveDefaultAgent(deps, fields.project) }
    : fields;
}
