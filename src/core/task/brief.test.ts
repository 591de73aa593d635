import * as fc from "fast-check";
import { expect, test } from "vitest";
import { analyseBrief, type BriefAnalysisInput } from "../prompts/brief-analysis.ts";
import { isFullBrief, joinBrief, splitBrief } from "./brief.ts";
import { createCheckCriterion, parseCriterion } from "./criteria.ts";
import { DEFAULT_TASK_FIELDS } from "./task-fields.ts";
import { getTaskStages } from "./task-stages.ts";
import { deriveTitle } from "./title.ts";
import { PERMISSION_LEVELS } from "./vocabulary.ts";

const sectionArbitrary = fc
  .array(
    fc.constantFrom("Words", "", "- 修复", "### Notes", "The goal", "```\n## Goal\n```", "    # Constraints"),
  )
  .map((lines) => ["Opening", ...lines].join("\n").trim());

test("joining and splitting a brief round-trips", async () => {
  const optionalSectionArbitrary = fc.oneof(sectionArbitrary, fc.constant(""));
  await fc.assert(
    fc.property(
      fc.record({
        goal: sectionArbitrary,
        good: optionalSectionArbitrary,
        constraints: optionalSectionArbitrary,
      }),
      (brief) => {
        const prompt = joinBrief(brief);
        expect(splitBrief(prompt)).toEqual(brief);
        expect(isFullBrief(prompt)).toBe(true);
        expect(deriveTitle(prompt)).toBe("Opening");
      },
    ),
  );
});

test("brief headings are parsed in any case and at any level", () => {
  const markdown =
    "Churn report\r\n# GOAL:\r\nCount it\r\n### what good looks like \r\nShort\r\n## Constraints\r\nNo SQL";
  expect(splitBrief(markdown)).toEqual({
    goal: "Churn report\nCount it",
    good: "Short",
    constraints: "No SQL",
  });
  expect(isFullBrief("Fix it\n## Constraints\nNo SQL")).toBe(false);
  expect(isFullBrief("Parse this:\n```\n## Goal\n```")).toBe(false);
});

const BRIEF: BriefAnalysisInput = {
  ...DEFAULT_TASK_FIELDS,
  ...{ agent: "Claude", ceiling: "full", base: "trunk", turns: 5, projectCheck: null, cadence: null },
  prompt: joinBrief({ goal: "Write the weekly churn report", good: "One page", constraints: "" }),
  project: "shop",
  criteria: [createCheckCriterion("npm test"), parseCriterion("Short"), parseCriterion("Plain")],
};

test("the analysis describes the execution, the limits and the missing information", () => {
  expect(analyseBrief({ ...BRIEF, mode: "plan", review: "score", maxCost: 2.5 })).toEqual({
    sentences: [
      "Claude plans first and waits for your approval, then works up to 5 turns on a branch from trunk, stopping at $2.50.",
      "It runs read-only commands, and asks for the rest.",
      "One of your three criteria can be checked by a command; you judge the rest.",
      "You score the result before it is done.",
    ],
    gaps: [],
  });
  expect(
    analyseBrief({ ...BRIEF, prompt: "## Goal\n\nChurn", criteria: BRIEF.criteria.slice(1) }).gaps,
  ).toEqual([
    "The goal is very short. Say what is wanted, and why.",
    "Nothing says what good looks like.",
    "No criterion can be checked by a command. Give one a check.",
  ]);
});

test("the analysis is consistent with the settings", async () => {
  const optionsArbitrary = fc.record({
    mode: fc.constantFrom("act", "plan"),
    onePass: fc.boolean(),
    permission: fc.constantFrom(...PERMISSION_LEVELS),
    ceiling: fc.constantFrom(...PERMISSION_LEVELS),
    maxCost: fc.option(fc.integer({ min: 1, max: 99_999 }).map((milliDollars) => milliDollars / 1000)),
    criteria: fc.subarray(BRIEF.criteria),
  });
  await fc.assert(
    fc.property(optionsArbitrary, (options) => {
      const { sentences, gaps } = analyseBrief({ ...BRIEF, ...options });
      const text = sentences.join(" ");
      const hasCheck = options.criteria.some(({ check }) => check);
      expect(text.includes("plans first")).toBe(options.mode === "plan");
      expect(text.includes("up to 5 turns")).toBe(hasCheck && !options.onePass);
      expect(text.includes("full access")).toBe(options.permission === "full" && options.ceiling === "full");
      expect(Number(/\$(\d+(?:\.\d+)?)/.exec(text)?.[1]) || null).toBe(options.maxCost);
      expect(gaps.length).toBe(hasCheck ? 0 : 1);
    }),
  );
});

test.each([
  [{ status: "backlog" }, "current ahead ahead ahead ahead"],
  [{ status: "waiting" }, "done current ahead ahead ahead"],
  [{ status: "active", planApproved: true }, "done done current ahead ahead"],
  [{ status: "active", agent: "me" }, "done skipped current ahead ahead"],
  [{ status: "review", mode: "act" }, "done skipped done current ahead"],
  [{ status: "done", planApproved: true }, "done done done done current"],
  [{ status: "done", planApproved: true, score: 4 }, "done done done done done"],
] as const)("the stage states of %j", (task, states) => {
  const stages = getTaskStages({ mode: "plan", agent: null, planApproved: false, score: null, ...task });
  expect(stages.map(({ state }) => state).join(" ")).toBe(states);
});
