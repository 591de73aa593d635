/** Generates the events and the transcript that lead to the status in a `TaskPlan`. */

import type { TranscriptLine } from "../../../../src/core/history/transcript.ts";
import {
  type Actor,
  type NewTaskEvent,
  SYSTEM_ACTOR,
  type TaskEvent,
  USER_ACTOR,
} from "../../../../src/core/task/events.ts";
import type { TaskFields } from "../../../../src/core/task/task-fields.ts";
import { TASK_PRIORITIES } from "../../../../src/core/task/vocabulary.ts";
import { type FakeDataGenerator, SAMPLE_NOUNS } from "./fake-data.ts";
import type { TaskPlan } from "./task-plans.ts";

const CHECK_COMMAND = "test -d src";

function generateFields(
  generator: FakeDataGenerator,
  { title, project, agent, parent, needs, schedule }: TaskPlan,
): Partial<TaskFields> {
  const isPlanned = !parent && !schedule && generator.isOneIn(20);
  return {
    title,
    prompt: generator.generateArray(1, 3, generator.generateParagraph).join("\n\n"),
    criteria: [{ text: generator.generateSentence(), ticked: false, check: CHECK_COMMAND, evidence: null }],
    project,
    agent,
    permission: "balanced",
    priority: TASK_PRIORITIES[generator.isOneIn(2) ? 2 : generator.nextInt(5)],
    labels: [...new Set(generator.generateArray(0, 2, () => generator.pick(SAMPLE_NOUNS)))],
    source: schedule ? "schedule" : isPlanned ? "planner" : generator.pick(["board", "cli", "api"] as const),
    ...(parent && { parent, needs, review: "none" }),
    ...(schedule && { schedule }),
  };
}

export function generateEvents(generator: FakeDataGenerator, plan: TaskPlan): TaskEvent[] {
  const { id, agent, work } = plan;
  const events: TaskEvent[] = [];
  let [time, rev, status] = [plan.at, 1, "backlog"];
  function appendEvent(event: NewTaskEvent, actor: Actor = SYSTEM_ACTOR): void {
    time += generator.nextInt(120_000);
    events.push({ seq: events.length + 1, at: new Date(time).toISOString(), rev, actor, ...event });
  }
  function appendMove(to: string, cause: string, actor?: Actor): void {
    rev++;
    appendEvent({ type: "moved", from: status, to, cause } as NewTaskEvent, actor);
    status = to;
  }

  appendEvent(
    { type: "created", file: plan.file, fields: generateFields(generator, plan), titleIsDerived: false },
    USER_ACTOR,
  );
  if (plan.status === "cancelled") appendMove("cancelled", "cancelled", USER_ACTOR);
  if (plan.mission && plan.status === "done") appendMove("done", "forced", USER_ACTOR);
  if (!work) return events;

  const run = `${id}.run-1`;
  const agentActor: Actor = { kind: "agent", name: agent, run };
  const { commit, baseCommit, stat } = work;
  const workspace = { branch: plan.branch, base: "main", baseCommit, checkout: null, inShadow: false };
  appendMove("queued", "started", USER_ACTOR);
  appendMove("active", "dispatched");
  appendEvent({ type: "run-started", run, agent, purpose: "work" });
  appendEvent({ type: "prepared", workspace: { ...workspace, copied: [] }, confined: true });
  appendEvent({ type: "heard", session: `session-${id}`, notes: [] });
  appendEvent({ type: "progress", text: generator.generateSentence() }, agentActor);
  appendEvent({
    type: "used",
    run,
    agent,
    usage: { tokens: generator.nextInt(90_000), cost: generator.nextInt(80) / 100 },
  });
  appendEvent({ type: "saved", commit, stat });

  if (plan.status === "waiting" || generator.isOneIn(5)) {
    appendEvent(
      {
        type: "asked",
        ask: { kind: "question", text: generator.generateSentence(), options: ["Yes", "No"] },
      },
      agentActor,
    );
    appendMove("waiting", "asked", agentActor);
    if (plan.status === "waiting") {
      appendEvent({ type: "run-ended", run, outcome: "parked" });
      appendEvent({ type: "retired", kept: null });
      return events;
    }
    appendEvent({ type: "answered", ask: `${id}.1`, text: "Yes" }, USER_ACTOR);
    appendMove("queued", "answered", USER_ACTOR);
    appendMove("active", "dispatched");
    appendEvent({ type: "heard", session: `session-${id}`, notes: [events.length - 2] });
  }

  function appendVerification(passed: boolean, output: string): void {
    appendEvent({
      type: "verified",
      commit,
      results: [{ command: CHECK_COMMAND, passed, output }],
      audit: [],
      error: null,
    });
  }
  if (generator.isOneIn(8))
    appendVerification(false, `Error: the ${generator.pick(SAMPLE_NOUNS)} is not saved`);
  appendEvent({ type: "summarised", summary: generator.generateParagraph() }, agentActor);
  appendVerification(true, "");
  appendEvent({ type: "run-ended", run, outcome: "delivered" });
  appendMove("review", "delivered");
  if (plan.status === "done") {
    const scores = { objective: 2 + generator.nextInt(4), technical: 2 + generator.nextInt(4) };
    if (generator.isOneIn(2)) appendEvent({ type: "scored", scores, comment: "" }, USER_ACTOR);
    if (events.at(-1).type === "scored")
      appendEvent({ type: "learned", learning: id, text: generator.generateSentence() });
    appendMove("done", "accepted", USER_ACTOR);
    appendEvent({ type: "merged", merge: { work: commit, into: "main", how: "merge", commit } }, USER_ACTOR);
  }
  appendEvent({ type: "retired", kept: null });
  return events;
}

export function generateTranscript(generator: FakeDataGenerator, plan: TaskPlan, events: TaskEvent[]) {
  const { at, seq: after } = events.find((event) => event.type === "progress");
  function generateTranscriptLine(index: number): TranscriptLine {
    if (index === 0) return { type: "prompt", text: plan.title };
    if (index % 3 > 0)
      return { type: index % 3 === 1 ? "text" : "thought", text: `${generator.generateSentence()}\n` };
    const path = generator.pick(plan.paths);
    const call = { id: `call-${index}`, kind: "read", title: `Read ${path}`, status: "completed" } as const;
    return {
      type: "tool",
      ...call,
      command: null,
      paths: [path],
      edits: [],
      output: generator.generateCodeLine(),
    };
  }
  return Array.from({ length: plan.chatLines }, (_, index) => ({
    n: index + 1,
    at,
    after,
    ...generateTranscriptLine(index),
  }));
}
