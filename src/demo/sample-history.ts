/**
 * Generates two weeks of archived sample tasks for the charts. Runs cannot be backdated, so the tasks are written
 * directly as files.
 */

import { replayEvents } from "../core/lifecycle/evolve.ts";
import {
  type Actor,
  type NewTaskEvent,
  SYSTEM_ACTOR,
  type TaskEvent,
  USER_ACTOR,
} from "../core/task/events.ts";
import { getTimeThresholds } from "../core/task/time-thresholds.ts";
import { toSlug } from "../core/task/title.ts";
import { DAY_MS, MINUTE_MS } from "../core/time/durations.ts";
import { renderTaskFile } from "../storage/formats/task-file.ts";

const AGENT_NAME = "scripted";

type SampleQuestion = [daysAgo: number, title: string, answer: string, score: number, cents: number];

/** The sample tasks are questions, because tasks that changed files would also need git branches. */
const SAMPLE_QUESTIONS: SampleQuestion[] = [
  [13, "Where is the order total worked out?", "In `subtotal`, in `cart.js`.", 3, 42],
  [12, "Which parts of the cart have no test?", "Shipping for a cart that is not empty.", 2, 88],
  [12, "What does shipping cost?", "A flat $4.90, and nothing for an empty cart.", 4, 21],
  [10, "Can a quantity be negative?", "Yes. Nothing refuses one.", 3, 64],
  [9, "Which packages does the shop need?", "None. It uses only Node.", 4, 18],
  [9, "Is tax added anywhere?", "No. Prices are taken to include it.", 3, 57],
  [9, "How are the tests run?", "With `node --test`.", 4, 15],
  [7, "What would a second currency take?", "A currency on each price, and a rate for shipping.", 4, 135],
  [6, "Are totals ever off by a cent?", "They can be, as floats are added with no rounding.", 5, 73],
  [6, "Where would discount codes fit?", "Between `subtotal` and `shipping`.", 3, 96],
  [5, "Is the README up to date?", "Yes, though it does not say how to run the shop.", 4, 24],
  [3, "What happens to an empty cart?", "Its total and its shipping are both 0.", 5, 19],
  [3, "Does any price get stored as text?", "No. All are numbers.", 4, 33],
  [2, "What should be tested before the holidays?", "Rounding, free shipping and gift cards.", 5, 112],
  [1, "Could shipping depend on weight?", "Yes, once each item has a weight.", 4, 68],
  [1, "Is anything in the cart unused?", "No. Both functions are called and tested.", 5, 27],
];

function buildTaskEvents(
  id: string,
  [daysAgo, title, summary, score, cents]: SampleQuestion,
  now: number,
): TaskEvent[] {
  const run = `${id}.run-1`;
  const file = `archive/tasks/${id}-${toSlug(title)}.md`;
  const fields = { title, prompt: title, project: "shop", agent: AGENT_NAME, source: "board" } as const;
  const timeline: [minutesLater: number, Actor, NewTaskEvent][] = [
    [0, USER_ACTOR, { type: "created", file, fields, titleIsDerived: true }],
    [0, USER_ACTOR, { type: "moved", from: "backlog", to: "queued", cause: "started" }],
    [0, SYSTEM_ACTOR, { type: "moved", from: "queued", to: "active", cause: "dispatched" }],
    [0, SYSTEM_ACTOR, { type: "run-started", run, agent: AGENT_NAME, purpose: "work" }],
    [
      2,
      SYSTEM_ACTOR,
      { type: "used", run, agent: AGENT_NAME, usage: { tokens: cents * 1000, cost: cents / 100 } },
    ],
    [2, { kind: "agent", name: AGENT_NAME, run }, { type: "summarised", summary }],
    [2, SYSTEM_ACTOR, { type: "run-ended", run, outcome: "delivered" }],
    [2, SYSTEM_ACTOR, { type: "moved", from: "active", to: "review", cause: "delivered" }],
    [2, SYSTEM_ACTOR, { type: "notice", text: "This task is part of the demo's made-up past." }],
    [3 + cents / 5, USER_ACTOR, { type: "scored", scores: { objective: score }, comment: "" }],
    [3 + cents / 5, USER_ACTOR, { type: "moved", from: "review", to: "done", cause: "accepted" }],
  ];
  return timeline.map(([offsetMinutes, actor, event], index) => {
    const at = new Date(now - daysAgo * DAY_MS + offsetMinutes * MINUTE_MS).toISOString();
    return { seq: index + 1, rev: 1, at, actor, ...event };
  });
}

/** Returns the contents of the history files, keyed by path relative to the home directory. */
export function buildHistoryFiles(now: number): Record<string, string> {
  const files: Record<string, string> = {};
  function appendJsonLine(file: string, line: unknown): void {
    files[file] = `${files[file] ?? ""}${JSON.stringify(line)}\n`;
  }
  for (const [index, question] of SAMPLE_QUESTIONS.entries()) {
    const id = `T-${index + 1}`;
    const events = buildTaskEvents(id, question, now);
    const task = replayEvents(id, events);
    if (task) files[task.file] = renderTaskFile(task);
    for (const event of events) {
      appendJsonLine(`history/${id}/events.jsonl`, event);
      if (event.type !== "used") continue;
      const { at, run, agent, usage } = event;
      appendJsonLine(`history/spend/${getTimeThresholds(new Date(at)).today}.jsonl`, {
        at,
        run,
        agent,
        usage,
      });
    }
  }
  return files;
}
