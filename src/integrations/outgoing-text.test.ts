import * as fc from "fast-check";
import { expect, test } from "vitest";
import { generateTopicUrl } from "../core/settings/ntfy-topic.ts";
import { neutralizeMarkup } from "./github/pull-description.ts";
import { validateEndpoint } from "./notifications/send.ts";
import { buildSlackMessage, decodeSlackText } from "./slack/messages.ts";

const SPECIAL_FRAGMENTS = [
  "@",
  "octocat",
  "here",
  "<",
  ">",
  "!",
  "channel",
  "&",
  "#64;",
  "commat;",
  "![",
  "img",
  " ",
  "\n",
  "💸",
];
const textArbitrary = fc
  .array(fc.oneof(fc.constantFrom(...SPECIAL_FRAGMENTS), fc.string()))
  .map((fragments) => fragments.join(""));

test("text for GitHub is visually unchanged and contains no mention, entity, tag or image", async () => {
  const property = fc.property(textArbitrary, (input) => {
    expect(neutralizeMarkup(input).replaceAll("\u200b", "")).toBe(input);
    expect(neutralizeMarkup(input)).not.toMatch(/@\w|&#?\w+;|<[a-z!]|!\[/i);
  });
  await fc.assert(property);
});

test.each([
  "Fixes #7",
  "closed: acme/shop#7",
  "RESOLVES https://github.com/acme/shop/issues/7",
  "**fix** GH-7",
])("%j closes no issue", (input) => expect(neutralizeMarkup(input)).not.toMatch(/fix|close|resolve/i));

test("text for Slack is literal in every field and within the block size limits", async () => {
  const property = fc.property(textArbitrary, textArbitrary, fc.nat(400), (title, line, repeatCount) => {
    const message = buildSlackMessage({ title: `T-1 ${title}`, text: line.repeat(repeatCount) });
    expect(message.text).not.toMatch(/[<>]|@\w/);
    expect(Buffer.byteLength(JSON.stringify(message.blocks))).toBeLessThan(11_000);
    for (const block of message.blocks) {
      expect(block).toMatchObject({ type: "rich_text", elements: [{ elements: [{ type: "text" }] }] });
      const { text: blockText } = block.elements[0].elements[0];
      expect(blockText.isWellFormed() && [...blockText].length <= 3000).toBe(true);
    }
  });
  await fc.assert(property);
});

test.each([
  ["<@UBOT> a &lt;b&gt; &amp;amp; c", "a <b> &amp; c"],
  ["see <https://example.com/?a=1&amp;b=2>", "see https://example.com/?a=1&b=2"],
  ["<https://example.com/spec|the plan> in <#C1|dev>", "the plan (https://example.com/spec) in #dev"],
  ["mail <mailto:a@example.com|a@example.com>, <!here> <@U2>", "mail a@example.com, @here @U2"],
])("Slack text %j decodes to %j", (slackText, expected) =>
  expect(decodeSlackText(slackText, "UBOT")).toBe(expected),
);

test("a guessable public ntfy topic is rejected, and the error suggests a random topic", () => {
  const validateNtfyEndpoint = (url: string, token: string | null = null) =>
    validateEndpoint("ntfy", { url, token });
  expect(() => validateNtfyEndpoint("https://ntfy.sh/my-topic")).toThrow(
    /Anyone who guesses.*https:\/\/ntfy.sh\/\S{30}/,
  );
  expect(() => validateNtfyEndpoint("https://ntfy.sh/mission-control-alerts")).toThrow("Anyone who guesses");
  validateNtfyEndpoint(generateTopicUrl());
  validateNtfyEndpoint("https://ntfy.sh/my-topic", "tk_made_up");
  validateNtfyEndpoint("https://ntfy.example.com/my-topic");
});
