import { expect, test } from "vitest";
import { getResumeTime, isUsageLimitNotice } from "./usage-limits.ts";

const NOW = new Date("2027-01-02T10:00:00Z");
const getResumeDelaySeconds = (text, previousLimitCount = 0) =>
  (getResumeTime(text, NOW, previousLimitCount) - NOW) / 1000;

test.each([
  "You've hit your usage limit. Upgrade to Pro, or try again at 3:05 PM.",
  "You’ve hit your weekly limit · resets 3pm (Europe/Berlin)",
  "Claude AI usage limit reached|1798887600",
  "5-hour limit reached ∙ resets 3pm",
  "exceeded retry limit, last status: 429 Too Many Requests",
  'API Error: 429 {"type":"rate_limit_error"}',
])("%s is a limit", (text) => expect(isUsageLimitNotice(text)).toBe(true));

test.each([
  "I added a rate limit to the login route. It answers 429 when the usage limit is reached.",
  "Rate limit exceeded errors now carry a Retry-After header.",
  "Error handling now covers 429 and quota responses.",
  `Usage limit reached: that was the bug. ${"Here is what I changed. ".repeat(30)}`,
])("%s is not a limit notice", (text) => expect(isUsageLimitNotice(text)).toBe(false));

test.each([
  ["Please try again in 63s.", 63],
  ["try again in 1m3.5s", 63.5],
  ["Try again in 2 hours 5 minutes.", 7500],
  ['{"errorKind":"rate_limit","retryAfterMs":63000}', 63],
  ["limit reached|1798887600", 3600],
  ["resets 3pm (Europe/Berlin)", 4 * 3600],
  ["resets at 2027-01-02T10:10:00Z", 600],
  ["resets 3pm (Nowhere/Land)", 30],
  ["limit reached|1000000000", 30],
])("%s resets in %d s", (text, seconds) => expect(getResumeDelaySeconds(text)).toBe(seconds));

test("consecutive limits back off up to 30 minutes, even if each reports an immediate reset", () => {
  expect([0, 1, 2, 20].map((previousLimitCount) => getResumeDelaySeconds("429", previousLimitCount))).toEqual(
    [30, 60, 120, 1800],
  );
  expect(getResumeDelaySeconds("try again in 20ms", 6)).toBe(64);
});
