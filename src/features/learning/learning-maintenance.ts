/** Limits the number of learnings by merging duplicates and promoting recurring learnings to agent instructions. */

import type { AgentRegistry } from "../../agents/registry.ts";
import type { LearningSuggestions, LearningView } from "../../contract/operations/learning.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import {
  compareNewestFirst,
  describeLearningScope,
  findDuplicateLearnings,
  findRecurringLearnings,
  listSourceTaskIds,
} from "../../core/learning/learning-selection.ts";
import { stripScorePrefix } from "../../core/learning/learnings.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { Store } from "../../storage/store.ts";
import type { LearningService } from "./learning-service.ts";

const suggestionCache = new WeakMap<LearningView[], LearningSuggestions>();

interface Dependencies {
  store: Store;
  agents: AgentRegistry;
  learnings: LearningService;
}

export function getLearningSuggestions(learnings: LearningService): LearningSuggestions {
  return suggestionCache.getOrInsertComputed(learnings.list(), (allLearnings) => ({
    duplicates: findDuplicateLearnings(allLearnings),
    instructions: findRecurringLearnings(allLearnings).flatMap((group) => {
      const [newest] = group;
      if (!newest?.agent || group.some(({ propose }) => !propose)) return [];
      const names = group.map(({ name }) => name);
      return {
        name: newest.name,
        names,
        agent: newest.agent,
        text: stripScorePrefix(newest.text),
        sources: listSourceTaskIds(group),
      };
    }),
  }));
}

/**
 * Merges the learnings in `names` into the newest, which receives `text` (if given) and all sources. The others are
 * retired rather than deleted.
 */
export function mergeLearnings(learnings: LearningService, names: string[], text?: string): LearningView {
  const group = [...new Set(names)].map((name) => learnings.get(name)).sort(compareNewestFirst);
  const [newest, ...duplicates] = group;
  if (!newest || duplicates.length === 0)
    throw new DomainError("invalid", "Name at least two learnings to merge.");
  const mismatchedLearning = duplicates.find(
    (learning) => describeLearningScope(learning) !== describeLearningScope(newest),
  );
  if (mismatchedLearning)
    throw new DomainError(
      "refused",
      `${newest.name} and ${mismatchedLearning.name} are for different runs. Give them one scope first.`,
    );
  const source = learnings.files.get(newest.name)?.source;
  const changes = {
    again: listSourceTaskIds(group).filter((id) => id !== source),
    pinned: group.some(({ pinned }) => pinned),
    retired: false,
  };
  const merged = learnings.edit(newest.name, changes, text);
  for (const { name } of duplicates) learnings.edit(name, { retired: true });
  return merged;
}

/** Returns `name` and the names of the other learnings in the same instruction proposal. */
function listProposalGroup(learnings: LearningService, name: string): string[] {
  return (
    getLearningSuggestions(learnings).instructions.find(({ names }) => names.includes(name))?.names ?? [name]
  );
}

/**
 * Appends the learning to its agent's instructions, which every run receives in full, and retires the learnings of its
 * proposal.
 */
export function adoptLearning(deps: Dependencies, name: string, text?: string) {
  const { learnings, store, agents } = deps;
  const learning = learnings.get(name);
  if (!learning.agent)
    throw new DomainError(
      "refused",
      `${name} names no agent. Give it one with \`missionctl learning edit ${name} --agent NAME\`.`,
    );
  const { name: agent, instructions } = agents.get(learning.agent);
  const instruction = text?.trim() ?? stripScorePrefix(learning.text);
  if (!instructions.includes(instruction))
    store.agents.save(agent, {}, joinParagraphs(instructions, instruction));
  const retired = listProposalGroup(learnings, name);
  for (const learningName of retired) learnings.edit(learningName, { retired: true });
  return { agent, instruction, retired };
}

export function declineLearningProposal(learnings: LearningService, name: string): LearningView {
  for (const learningName of listProposalGroup(learnings, name))
    learnings.edit(learningName, { propose: false });
  return learnings.get(name);
}
