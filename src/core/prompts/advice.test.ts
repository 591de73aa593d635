import { expect, test } from "vitest";
import { parseAuditReply } from "../task/verification.ts";
import { type AdvisorStatement, getPanelVerdict, parseAdvisorStatement } from "./advice.ts";

test.each([
  ["Fine.\r\n\r\n> **Verdict:** accept.\r\n", "accept"],
  ["VERDICT: ACCEPT\nOn second thoughts:\n`VERDICT: RETURN`", "return"],
  ["I would not write VERDICT: ACCEPT", null],
  ["VERDICT: ACCEPT or RETURN", null],
])("the vote of %j is %s", (reply, vote) => {
  expect(parseAdvisorStatement(reply).vote).toBe(vote);
});

test("a missing vote does not count as an acceptance", () => {
  const getVerdictForVotes = (...votes: AdvisorStatement["vote"][]) =>
    getPanelVerdict(votes.map((vote) => ({ vote }) as AdvisorStatement));
  expect([
    getVerdictForVotes("accept", "accept"),
    getVerdictForVotes("accept", null),
    getVerdictForVotes(null),
  ]).toEqual(["accept", "split", null]);
});

test("parsing a reply with a million carriage returns does not block the server", () => {
  const carriageReturns = "\r".repeat(1_000_000);
  expect(parseAdvisorStatement(`${carriageReturns}x\nVERDICT: RETURN`).vote).toBe("return");
  const criterion = { text: "It works", check: null, evidence: null, ticked: false };
  expect(parseAuditReply(`${carriageReturns}x\n1. PASS`, [criterion]).audit).toMatchObject([{ met: true }]);
});
