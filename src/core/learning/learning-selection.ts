/** Selects the learnings for a run and groups similar learnings. */

import { isLikelyDuplicate, listKeywords } from "../text/similarity.ts";
import { stripScorePrefix } from "./learnings.ts";

/** Scopes from narrowest to widest. A `series` is a task with its repeats, or a schedule with its firings. */
export const LEARNING_SCOPES = ["series", "agent", "project"] as const;
export type LearningScope = (typeof LEARNING_SCOPES)[number];

/** The series, agent and project of a task or a learning. `series` is the id of the first task, or `schedule:NAME`. */
export type LearningTarget = Record<LearningScope, string | null>;

export interface Learning extends LearningTarget {
  name: string;
  text: string;
  scope: LearningScope;
  /** The ids of the tasks whose reviews produced this learning, oldest first. */
  sources: string[];
  pinned: boolean;
  retired: boolean;
  at: string | null;
}

const SCHEDULE_SERIES_PREFIX = "schedule:";
/** A learning truncated to fewer characters would be misleading, so it is omitted. */
const MIN_TRUNCATED_LENGTH = 200;
/** A learning that comes from at least this many tasks describes the agent's recurring behaviour, not a single task. */
const MIN_RECURRING_TASK_COUNT = 3;
/** Limits the groups compared per word, so that a common word cannot make grouping quadratic. */
const MAX_GROUPS_PER_WORD = 20;

export function toScheduleSeries(name: string): string {
  return SCHEDULE_SERIES_PREFIX + name;
}

export function parseScheduleName(series: string | null): string | null {
  return series?.startsWith(SCHEDULE_SERIES_PREFIX) ? series.slice(SCHEDULE_SERIES_PREFIX.length) : null;
}

export function describeLearningScope({
  scope,
  series,
  agent,
  project,
}: Pick<Learning, "scope" | LearningScope>): string {
  if (scope === "agent") return `Every task of ${agent}`;
  if (scope === "project") return `Every task in ${project}`;
  const schedule = parseScheduleName(series);
  return schedule ? `Firings of ${schedule}` : `Repeats of ${series}`;
}

export function isLearningApplicable(learning: Learning, runTarget: LearningTarget): boolean {
  const target = learning[learning.scope];
  return !learning.retired && target !== null && target === runTarget[learning.scope];
}

export function compareNewestFirst(left: Learning, right: Learning): number {
  return (right.at ?? "").localeCompare(left.at ?? "");
}

/**
 * Selects learnings within `budget` characters: pinned first, then by narrowest scope, then newest. The remaining
 * budget is filled with the first skipped learning, truncated.
 */
export function selectLearnings(allLearnings: Learning[], runTarget: LearningTarget, budget: number) {
  const getRank = ({ pinned, scope }: Learning) => (pinned ? -1 : LEARNING_SCOPES.indexOf(scope));
  const applicableLearnings = allLearnings
    .filter((learning) => isLearningApplicable(learning, runTarget))
    .sort((left, right) => getRank(left) - getRank(right) || compareNewestFirst(left, right));
  const selectedLearnings: { name: string; text: string }[] = [];
  let remainingBudget = budget;
  let firstSkipped: Learning | undefined;
  for (const learning of applicableLearnings) {
    const { name, text, pinned } = learning;
    // Reserve the remaining budget for the skipped pinned learning.
    if (firstSkipped?.pinned && !pinned && remainingBudget >= MIN_TRUNCATED_LENGTH) break;
    if (text.length > remainingBudget) firstSkipped ??= learning;
    else {
      selectedLearnings.push({ name, text });
      remainingBudget -= text.length;
    }
  }
  if (firstSkipped && remainingBudget >= MIN_TRUNCATED_LENGTH)
    selectedLearnings.push({
      name: firstSkipped.name,
      text: `${firstSkipped.text.slice(0, remainingBudget - 1).toWellFormed()}…`,
    });
  return selectedLearnings;
}

export function buildLearningsSection(learnings: { text: string }[]): string | null {
  if (learnings.length === 0) return null;
  const items = learnings.map(({ text }) => `- ${text.replaceAll("\n", "\n  ")}`);
  return `## Learnings\n\nThe person's reviews of earlier work taught this. Follow it, unless the brief says otherwise.\n\n${items.join("\n")}`;
}

/** Groups learnings with similar text. Each learning is compared only with groups that share a keyword with it. */
function groupSimilar<Item extends Learning>(learnings: Item[]): Item[][] {
  type Group = { words: string[]; members: Item[] };
  const groups: Group[] = [];
  const groupsByWord = new Map<string, Group[]>();
  for (const learning of learnings.toSorted(compareNewestFirst)) {
    const words = listKeywords(stripScorePrefix(learning.text).slice(0, 600).toLowerCase());
    const candidates = new Set(words.flatMap((word) => groupsByWord.get(word) ?? []));
    const match = [...candidates].find((group) => isLikelyDuplicate(words, group.words));
    if (match) {
      match.members.push(learning);
      continue;
    }
    const group = { words, members: [learning] };
    groups.push(group);
    for (const word of words)
      groupsByWord.set(word, [...(groupsByWord.get(word) ?? []), group].slice(-MAX_GROUPS_PER_WORD));
  }
  return groups.map(({ members }) => members);
}

function groupSimilarByKey<Item extends Learning>(
  allLearnings: Item[],
  getKey: (learning: Learning) => string | null,
): Item[][] {
  const activeLearnings = allLearnings.filter((learning) => !learning.retired && getKey(learning) !== null);
  return [...Map.groupBy(activeLearnings, getKey).values()].flatMap(groupSimilar);
}

export function listSourceTaskIds(learnings: Learning[]): string[] {
  return [
    ...new Set(
      learnings
        .toSorted(compareNewestFirst)
        .reverse()
        .flatMap(({ sources }) => sources),
    ),
  ];
}

/**
 * Returns groups of near-duplicate learnings with the same scope and target, so that merging a group does not change
 * which runs receive it.
 */
export function findDuplicateLearnings<Item extends Learning>(allLearnings: Item[]): Item[][] {
  return groupSimilarByKey(
    allLearnings,
    (learning) => `${learning.scope} ${learning[learning.scope]}`,
  ).filter((group) => group.length > 1);
}

/** Returns groups of similar learnings for one agent that come from at least `MIN_RECURRING_TASK_COUNT` tasks. */
export function findRecurringLearnings<Item extends Learning>(allLearnings: Item[]): Item[][] {
  return groupSimilarByKey(allLearnings, ({ agent }) => agent).filter(
    (group) => listSourceTaskIds(group).length >= MIN_RECURRING_TASK_COUNT,
  );
}
