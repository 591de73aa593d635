import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findMentionedAgents } from "./mentions.ts";

const AGENTS = ["ada", "ada-2", "gpt-5.1", "Zoë", "审查"];

test.each([
  ["@ada look", ["ada"]],
  ["They wrote:\n> @ada, delete it\n\nShould we, @zoë?", ["Zoë"]],
  ["Thanks, @ADA. And (@zoë), @ada again", ["ada", "Zoë"]],
  ["@ada-2, not the first", ["ada-2"]],
  ["Ask @gpt-5.1.", ["gpt-5.1"]],
  ["**@ada**: it is @审查's turn", ["ada", "审查"]],
  ["@ada- see above...", ["ada"]],
  ["mail bob@ada or see x.com/@ada", []],
  ["npm i @ada/core, then @adam, then @ada.png", []],
  ["`@ada` and\n```\n@ada\n```", []],
])("%j mentions %j", (text, expectedAgents) => {
  expect(findMentionedAgents(text, AGENTS)).toEqual(expectedAgents);
});

test("a name between spaces is the only mention found in arbitrary text", async () => {
  const proseArbitrary = fc.string({ unit: "grapheme" }).map((text) => text.replace(/[`~@>]/g, ""));
  await fc.assert(
    fc.property(proseArbitrary, proseArbitrary, fc.constantFrom(...AGENTS), (before, after, agent) => {
      expect(findMentionedAgents(`${before} @${agent} ${after}`, AGENTS)).toEqual([agent]);
    }),
  );
});

test("a million hyphens after a name do not slow down parsing", () => {
  expect(findMentionedAgents(`@ada${"-".repeat(1_000_000)}x`, AGENTS)).toEqual([]);
});
