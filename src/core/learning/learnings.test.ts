import * as fc from "fast-check";
import { expect, test } from "vitest";
import { appendFailures, getFailureFingerprint } from "../task/failures.ts";
import { SCORE_DIMENSIONS } from "../task/vocabulary.ts";
import { type ExperimentTrial, getExperimentFinding } from "./experiments.ts";
import {
  findDuplicateLearnings,
  findRecurringLearnings,
  LEARNING_SCOPES,
  type Learning,
  selectLearnings,
} from "./learning-selection.ts";
import { deriveLearnings, stripScorePrefix } from "./learnings.ts";

const getTexts = (items: { text: string }[]) => items.map(({ text }) => text);

test("learnings are derived from the lowest scores and quote the user's comment", () => {
  expect(getTexts(deriveLearnings({ objective: 5, communication: 2 }, "lead with the churn figure"))).toEqual(
    ["Communication scored 2 of 5 last time: lead with the churn figure"],
  );
  expect(
    getTexts(deriveLearnings({ design: 1, draft: 3, autonomy: 3 }, "Design: fewer colours\nSpell-check it")),
  ).toEqual([
    "Design and UX scored 1 of 5 last time: fewer colours",
    "First-draft quality scored 3 of 5 last time: Spell-check it",
  ]);
  expect(getTexts(deriveLearnings({ objective: 5 }, "Note: use euros"))).toEqual(["Note: use euros"]);
  expect(deriveLearnings({ objective: 4 }, " \n")).toEqual([]);
});

test("all comment text is preserved, and the lowest score is always included", async () => {
  const scoresArbitrary = fc.dictionary(fc.constantFrom(...SCORE_DIMENSIONS), fc.integer({ min: 1, max: 5 }));
  const linesArbitrary = fc.array(
    fc.tuple(fc.constantFrom("", "design: ", "- Autonomy: "), fc.stringMatching(/^\p{L}{1,12}$/u)),
  );
  await fc.assert(
    fc.property(scoresArbitrary, linesArbitrary, (generatedScores, comment) => {
      const learningTexts = getTexts(
        deriveLearnings(generatedScores, comment.map((line) => line.join("")).join("\n")),
      );
      for (const [, lineText] of comment)
        expect(learningTexts.map(stripScorePrefix).join("\n")).toContain(lineText);
      const minScore = Math.min(...Object.values(generatedScores));
      if (minScore <= 3) expect(learningTexts[0]).toContain(`scored ${minScore} of 5`);
    }),
  );
});

const RUN_TARGET = { series: "T-1", agent: "claude", project: "shop" };

function createLearning(name: string, fields: Partial<Learning>): Learning {
  return {
    ...RUN_TARGET,
    name,
    text: name,
    scope: "series",
    sources: [],
    pinned: false,
    retired: false,
    at: null,
    ...fields,
  };
}

test("only applicable learnings are selected, within the budget, pinned first", async () => {
  const fields = fc.record({
    text: fc.integer({ min: 1, max: 700 }).map((length) => "x".repeat(length)),
    scope: fc.constantFrom(...LEARNING_SCOPES),
    series: fc.constantFrom("T-1", "T-2"),
    agent: fc.constantFrom("claude", "codex", null),
    pinned: fc.boolean(),
    retired: fc.boolean(),
  });
  await fc.assert(
    fc.property(fc.array(fields), fc.nat(2000), (list, budget) => {
      const learnings = list.map((entry, index) => createLearning(String(index), entry));
      const applicable = learnings.filter(
        (entry) => !entry.retired && entry[entry.scope] === RUN_TARGET[entry.scope],
      );
      const selected = selectLearnings(learnings, RUN_TARGET, budget);
      const names = selected.map(({ name }) => name);
      expect(getTexts(selected).join("").length).toBeLessThanOrEqual(budget);
      expect(applicable.map(({ name }) => name)).toEqual(expect.arrayContaining(names));
      for (const group of [applicable, applicable.filter(({ pinned }) => pinned)])
        if (getTexts(group).join("").length <= budget)
          expect(getTexts(selected)).toEqual(expect.arrayContaining(getTexts(group)));
    }),
  );
});

test("a learning longer than the budget is truncated, not omitted", () => {
  const learnings = [createLearning("long", { text: "x".repeat(900) }), createLearning("short", {})];
  expect(getTexts(selectLearnings(learnings, RUN_TARGET, 305))).toEqual(["short", `${"x".repeat(299)}…`]);
});

test("near-duplicates share a scope, and a recurring learning shares an agent", () => {
  const learnings = [
    createLearning("a", {
      text: "Communication scored 2 of 5 last time: lead with the churn figure",
      sources: ["T-1"],
    }),
    createLearning("b", { text: "Always lead with churn figures", sources: ["T-2"] }),
    createLearning("c", { text: "Communication scored 2 of 5 last time: use fewer words", sources: ["T-3"] }),
    createLearning("d", { text: "Lead with the churn figure", series: "T-9", sources: ["T-9"] }),
    createLearning("e", { text: "Lead with the churn figure", retired: true, sources: ["T-4"] }),
  ];
  const getGroupNames = (groups: Learning[][]) => groups.map((group) => group.map(({ name }) => name).join());
  expect(getGroupNames(findDuplicateLearnings(learnings))).toEqual(["a,b"]);
  expect(getGroupNames(findRecurringLearnings(learnings))).toEqual(["a,b,d"]);
  expect(findRecurringLearnings(learnings.slice(0, 3))).toEqual([]);
});

function getFingerprints(output: string): string[] {
  const eventMetadata = { seq: 1, at: "", rev: 1, actor: { kind: "system" } } as const;
  const results = [{ command: "npm test", passed: false, output }];
  return appendFailures(
    [],
    { ...eventMetadata, type: "verified", commit: "", results, audit: [], error: null },
    "",
  ).map(getFailureFingerprint);
}

test("a fingerprint ignores durations, ids and directories, and distinguishes causes", async () => {
  const output = (name: string, id: number, time: number) =>
    `✔ handles errors (1ms)\n\u001b[31m✖ ${name} in /home/worktrees/T-${id}/cart.js:${id} (${time}ms)\u001b[0m\nℹ fail 1`;
  await fc.assert(
    fc.property(fc.nat(1e9), fc.nat(1e9), (id, time) => {
      expect(getFingerprints(output("rounds", id, time / 1000))).toEqual(
        getFingerprints(output("rounds", 1, 2)),
      );
      expect(getFingerprints(output("ships", id, time))).not.toEqual(
        getFingerprints(output("rounds", id, time)),
      );
    }),
  );
});

test.each([
  ["failed passed failed", "passed passed passed", "helps"],
  ["passed passed passed", "passed failed failed", "harms"],
  ["failed", "passed", "may-help"],
  ["passed passed passed", "failed failed void", "may-harm"],
  ["passed failed", "failed passed", "no-difference"],
  ["passed void", "passed passed", "no-difference"],
  ["void", "passed", "inconclusive"],
  ["failed", "waiting", null],
])("without: %s; with: %s", (without, withLearning, finding) => {
  const trials = Object.entries({ without, with: withLearning }).flatMap(([arm, outcomes]) =>
    outcomes.split(" ").map((outcome) => ({ arm, outcome }) as ExperimentTrial),
  );
  expect(getExperimentFinding(trials)).toBe(finding);
});
