import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DomainError } from "../errors/domain-error.ts";
import { getBoardColumn, getDisplayState } from "../task/derived-state.ts";
import { SYSTEM_ACTOR, USER_ACTOR } from "../task/events.ts";
import { listBlockingAsks } from "../task/task.ts";
import {
  isInProgressStatus,
  isMorePermissive,
  PERMISSION_LEVELS,
  TASK_STATUSES,
} from "../task/vocabulary.ts";
import { PERMISSIVE_CONTEXT } from "./available-actions.ts";
import { decide } from "./decide.ts";
import { evolve } from "./evolve.ts";
import { createInitialTask } from "./initial-state.ts";

const DEFAULT_CONTEXT = {
  ...PERMISSIVE_CONTEXT,
  projects: ["shop"],
  agents: ["bot"],
  defaultProject: "shop",
  defaultAgent: "bot",
  maxRetries: 2,
  maxTurns: 2,
};
const TIMESTAMP = "2027-01-01T00:00:00.000Z";
const CHECKED_CRITERION = { text: "Tests pass", ticked: false, check: "npm test", evidence: null };
const UNCHECKED_CRITERION = { text: "It reads well", ticked: false, check: null, evidence: null };

class TaskFixture {
  task;

  constructor(fields = {}) {
    const created = {
      seq: 1,
      at: TIMESTAMP,
      rev: 1,
      actor: USER_ACTOR,
      type: "created",
      file: "tasks/T-1.md",
      titleIsDerived: true,
    };
    this.task = createInitialTask("T-1", { ...created, fields: { title: "A task", ...fields } });
  }

  get agent() {
    return { kind: "agent", name: "bot", run: this.task.run?.id ?? "none" };
  }

  tryCommand(command, actor = USER_ACTOR, contextOverrides = {}) {
    const decision = decide(this.task, command, actor, { ...DEFAULT_CONTEXT, ...contextOverrides });
    for (const event of decision instanceof DomainError ? [] : decision) {
      this.task = evolve(this.task, { seq: this.task.seq + 1, at: TIMESTAMP, rev: 1, actor, ...event });
    }
    return decision;
  }

  applyCommand(command, actor = USER_ACTOR, contextOverrides = {}) {
    const decision = this.tryCommand(command, actor, contextOverrides);
    if (decision instanceof DomainError) throw decision;
    return this;
  }

  dispatch(contextOverrides = {}) {
    return this.applyCommand({ type: "dispatch" }, SYSTEM_ACTOR, contextOverrides);
  }

  acknowledgePrompt() {
    const event = { type: "heard", session: "s", notes: this.task.notes.map((note) => note.seq) };
    return this.applyCommand({ type: "report", run: this.task.run.id, event }, SYSTEM_ACTOR);
  }

  startRun() {
    return this.applyCommand({ type: "start" }).dispatch().acknowledgePrompt();
  }

  deliver(passed = undefined, contextOverrides = {}) {
    const results = [{ command: "npm test", passed, output: "1 failing" }];
    const verification = passed === undefined ? undefined : { commit: "c", results, audit: [], error: null };
    this.applyCommand(
      { type: "log", event: { type: "saved", commit: "c", stat: { files: 1, added: 1, removed: 0 } } },
      SYSTEM_ACTOR,
    );
    return this.applyCommand(
      { type: "deliver", run: this.task.run.id, verification },
      SYSTEM_ACTOR,
      contextOverrides,
    );
  }

  answer(text) {
    return this.applyCommand({ type: "answer", ask: this.task.asks[0].id, text });
  }
}

describe("the lifecycle table", () => {
  test("starting queues the task and stores the default project and agent", () => {
    const { task } = new TaskFixture({ draft: true }).applyCommand({ type: "start" });
    expect(task).toMatchObject({ status: "queued", project: "shop", agent: "bot", draft: false });
  });

  test("a task assigned to the user becomes active without a run, and can then be reassigned to an agent", () => {
    const fixture = new TaskFixture({ agent: "me" }).applyCommand({ type: "start" });
    expect(fixture.task).toMatchObject({ status: "active", run: null });
    expect(fixture.applyCommand({ type: "start" }).task).toMatchObject({ status: "queued", agent: "bot" });
  });

  test.each([
    ["no free slot", { freeSlots: 0 }],
    ["no budget", { hold: "The budget is spent" }],
    ["a dependency that is not done", { findTask: () => ({ status: "review", needs: [], parent: null }) }],
  ])("a queued task stays queued with %s", (_, contextOverrides) => {
    const doneDependencyContext = { findTask: () => ({ status: "done", needs: [], parent: null }) };
    const fixture = new TaskFixture({ needs: ["T-2"] }).applyCommand({ type: "start" });
    expect(
      fixture.tryCommand({ type: "dispatch" }, SYSTEM_ACTOR, {
        ...doneDependencyContext,
        ...contextOverrides,
      }),
    ).toBeInstanceOf(DomainError);
    expect(fixture.dispatch(doneDependencyContext).task.status).toBe("active");
  });

  test("an ask moves the task to waiting, and the answer queues the same run", () => {
    const fixture = new TaskFixture().startRun();
    fixture.applyCommand({ type: "ask", ask: { kind: "question", text: "Which?" } }, fixture.agent);
    expect(fixture.task.status).toBe("waiting");
    expect(fixture.answer("That one").task.status).toBe("queued");
    expect(fixture.dispatch().task).toMatchObject({
      status: "active",
      runCount: 1,
      notes: [{ text: expect.stringContaining("That one") }],
    });
  });

  test("a lost run is retried while retries remain, and then fails permanently", () => {
    const fixture = new TaskFixture().applyCommand({ type: "start" });
    const statuses = [1, 2, 3].map(() => {
      fixture
        .dispatch()
        .applyCommand(
          { type: "fail", run: fixture.task.run.id, error: "It died", isRetryable: true },
          SYSTEM_ACTOR,
        );
      return getDisplayState(fixture.task, 0);
    });
    expect(statuses).toEqual(["queued", "queued", "failed"]);
    expect(fixture.applyCommand({ type: "retry" }).task).toMatchObject({ status: "queued", retries: 0 });
  });

  test("failing checks go back to the agent while turns remain, and then to review", () => {
    const fixture = new TaskFixture({ criteria: [CHECKED_CRITERION] }).startRun().deliver(false);
    expect(fixture.task).toMatchObject({
      status: "queued",
      notes: [{ text: expect.stringContaining("1 failing") }],
    });
    expect(fixture.dispatch().acknowledgePrompt().deliver(false).task.status).toBe("queued");
    expect(fixture.dispatch().acknowledgePrompt().deliver(false).task.status).toBe("review");
  });

  test("a plan waits for approval; dismissing it returns the task to the backlog, held", () => {
    const createPlannedTask = () => new TaskFixture({ mode: "plan" }).startRun().deliver();
    expect(createPlannedTask().task).toMatchObject({
      status: "waiting",
      asks: [{ kind: "plan" }],
      run: null,
    });
    expect(createPlannedTask().answer("allow").dispatch().task.run.purpose).toBe("work");
    expect(createPlannedTask().answer("Shorter, please").dispatch().task.run.purpose).toBe("plan");
    expect(createPlannedTask().answer("deny").task).toMatchObject({ status: "backlog", held: true });
  });

  test("a parent with open children stays active without a run, and resumes without consuming a turn", () => {
    const fixture = new TaskFixture().startRun().deliver(undefined, { openChildren: ["T-2"] });
    expect(fixture.task).toMatchObject({ status: "active", run: null });
    expect(fixture.applyCommand({ type: "wake", text: "T-2 is done." }, SYSTEM_ACTOR).task).toMatchObject({
      status: "queued",
      turns: 0,
    });
  });

  test.each([
    ["done", "verified criteria", { criteria: [CHECKED_CRITERION] }, {}],
    [
      "review",
      "a criterion that nothing verified",
      { criteria: [CHECKED_CRITERION, UNCHECKED_CRITERION] },
      {},
    ],
    [
      "review",
      "an operation that is not merged",
      { criteria: [CHECKED_CRITERION] },
      { mergesIntoParent: true },
    ],
  ])("with review: none it goes to %s for %s", (status, _, fields, contextOverrides) => {
    expect(
      new TaskFixture({ review: "none", ...fields }).startRun().deliver(true, contextOverrides).task.status,
    ).toBe(status);
  });

  test("a message that arrives as the agent finishes queues another turn", () => {
    expect(
      new TaskFixture().startRun().applyCommand({ type: "say", text: "Also this" }).deliver().task.status,
    ).toBe("queued");
  });

  test.each(["return", "say"])("%s sends reviewed work back", (type) => {
    expect(new TaskFixture().startRun().deliver().applyCommand({ type, text: "Again" }).task).toMatchObject({
      status: "queued",
      asks: [],
    });
  });

  test("an acceptance can be undone, including its ticks, until the work is merged", () => {
    const undo = { type: "reopen", toReview: true };
    const criteria = [UNCHECKED_CRITERION, { ...UNCHECKED_CRITERION, text: "Ticked by hand", ticked: true }];
    const fixture = new TaskFixture({ criteria }).startRun().deliver();
    expect(fixture.tryCommand(undo)).toBeInstanceOf(DomainError);
    fixture.task.saved = { commit: "c" };
    expect(fixture.applyCommand({ type: "accept" }).applyCommand(undo).task).toMatchObject({
      status: "review",
      asks: [{ kind: "review" }],
      criteria,
    });
    fixture.applyCommand({ type: "accept" }).task.merged = { work: "c" };
    expect(fixture.tryCommand(undo).message).toContain("is merged");
    expect(new TaskFixture().applyCommand({ type: "accept" }).tryCommand(undo).message).toContain(
      "no delivery",
    );
  });

  test("cancelling needs a reason, and reopening leads to the backlog", () => {
    const fixture = new TaskFixture().startRun();
    expect(fixture.tryCommand({ type: "cancel", reason: " " })).toBeInstanceOf(DomainError);
    expect(fixture.applyCommand({ type: "cancel", reason: "Not needed" }).task).toMatchObject({
      status: "cancelled",
      run: null,
    });
    expect(fixture.applyCommand({ type: "reopen" }).task.status).toBe("backlog");
  });
});

describe("the gate", () => {
  test("the error lists each unmet requirement, and a forced acceptance is recorded", () => {
    const fixture = new TaskFixture({ criteria: [CHECKED_CRITERION, UNCHECKED_CRITERION], review: "score" });
    const { message } = fixture.tryCommand({ type: "accept" }, USER_ACTOR, { openChildren: ["T-2"] });
    expect(message).toContain(
      "the check `npm test` has not run on this work; its child T-2 is still open; it needs at least one score",
    );
    expect(fixture.tryCommand({ type: "accept", force: true }).at(-1)).toMatchObject({
      to: "done",
      cause: "forced",
    });
  });

  test("accepting ticks the criteria without a check, except on a mission", () => {
    expect(
      new TaskFixture({ criteria: [UNCHECKED_CRITERION] }).applyCommand({ type: "accept" }).task.criteria[0]
        .ticked,
    ).toBe(true);
    const mission = new TaskFixture({ criteria: [UNCHECKED_CRITERION] }).applyCommand(
      { type: "log", event: { type: "filed", file: "missions/a/mission.md" } },
      SYSTEM_ACTOR,
    );
    expect(mission.tryCommand({ type: "accept" }).message).toContain("is not ticked");
  });

  test("neither a tick nor evidence for an older commit meets a check", () => {
    expect(
      new TaskFixture({ criteria: [{ ...CHECKED_CRITERION, ticked: true }] }).tryCommand({ type: "accept" }),
    ).toBeInstanceOf(DomainError);
    const fixture = new TaskFixture({ criteria: [CHECKED_CRITERION] }).startRun().deliver(true);
    fixture.applyCommand(
      { type: "log", event: { type: "saved", commit: "newer", stat: { files: 1, added: 2, removed: 0 } } },
      SYSTEM_ACTOR,
    );
    expect(fixture.tryCommand({ type: "accept" })).toBeInstanceOf(DomainError);
  });
});

const TRANSITIONS = {
  backlog: ["queued", "active", "done", "cancelled"],
  queued: ["active", "waiting", "backlog", "done", "cancelled"],
  active: ["queued", "waiting", "review", "backlog", "done", "cancelled"],
  waiting: ["queued", "active", "backlog", "done", "cancelled"],
  review: ["queued", "active", "done", "cancelled"],
  done: ["backlog"],
  cancelled: ["backlog"],
};

const changes = fc.record(
  {
    permission: fc.constantFrom(...PERMISSION_LEVELS),
    mode: fc.constantFrom("act", "plan"),
    agent: fc.constantFrom("bot", "me", "nobody", null),
    review: fc.constantFrom("accept", "score", "none"),
    criteria: fc.subarray([CHECKED_CRITERION, UNCHECKED_CRITERION]),
    prompt: fc.constantFrom("One", "Two"),
  },
  { requiredKeys: [] },
);

const stepArbitrary = fc.record({
  type: fc.oneof(
    {
      weight: 3,
      arbitrary: fc.constantFrom("start", "dispatch", "dispatch", "report", "deliver", "ask", "answer"),
    },
    {
      weight: 2,
      arbitrary: fc.constantFrom(
        "stop",
        "retry",
        "reopen",
        "cancel",
        "return",
        "say",
        "post",
        "accept",
        "edit",
        "move",
      ),
    },
    {
      weight: 2,
      arbitrary: fc.constantFrom(
        "archive",
        "hand-edit",
        "progress",
        "summarise",
        "log",
        "withdraw",
        "fail",
        "suspend",
        "wake",
        "verify",
        "limit",
        "hold",
        "raise",
      ),
    },
  ),
  by: fc.oneof(
    { weight: 6, arbitrary: fc.constant("usual") },
    fc.constantFrom("person", "agent", "system", "superseded"),
  ),
  text: fc.constantFrom("allow", "deny", "retry", "Some words"),
  flag: fc.boolean(),
  to: fc.constantFrom(...TASK_STATUSES),
  changes,
  facts: fc.record({
    openChildren: fc.constantFrom([], [], [], ["T-2"]),
    freeSlots: fc.constantFrom(0, 1, 1, 1),
    auditor: fc.constantFrom(null, "bot"),
  }),
});

const COMMAND_TYPES_BY_ACTOR = {
  agent: ["ask", "progress", "summarise"],
  system: [
    "dispatch",
    "report",
    "log",
    "withdraw",
    "deliver",
    "fail",
    "suspend",
    "wake",
    "limit",
    "hold",
    "raise",
  ],
};

function buildCommandAndActor({ task, agent }, { type, by, text, flag, to, changes }) {
  const run = by === "superseded" ? "T-1.run-0" : agent.run;
  const action = { kind: "execute", command: "ls", cwd: null };
  const heardEvent = { type: "heard", session: "s", notes: task.notes.map((note) => note.seq) };
  const verification = {
    commit: "c",
    results: [{ command: "npm test", passed: flag, output: "" }],
    audit: [],
    error: null,
  };
  const askId = (flag ? task.asks[0] : task.asks.at(-1))?.id ?? "T-1.99";
  const details = {
    ask: { ask: flag ? { kind: "question", text } : { kind: "permission", text, action } },
    answer: { ask: askId },
    withdraw: { ask: askId },
    accept: { force: flag, scores: text === "allow" ? { objective: 4 } : {} },
    archive: { archived: flag },
    "hand-edit": {
      changes: { ...changes, ...(flag && { status: to }) },
      file: text === "deny" ? "archive/tasks/T-1.md" : task.file,
    },
    report: { run, event: heardEvent },
    log: { event: { type: "saved", commit: "c", stat: { files: 0, added: 0, removed: 0 } } },
    deliver: { run, verification },
    fail: { run, error: text, isRetryable: flag },
    suspend: { run },
    limit: { run, limit: { agent: "bot", until: TIMESTAMP, message: text } },
    hold: { midTurn: flag },
    raise: { ask: flag ? { kind: "budget", cap: "task", text } : { kind: "question", link: "T-2", text } },
  }[type];
  const defaultActorKind =
    Object.keys(COMMAND_TYPES_BY_ACTOR).find((kind) => COMMAND_TYPES_BY_ACTOR[kind].includes(type)) ??
    "person";
  const kind = by === "usual" || by === "superseded" ? defaultActorKind : by;
  const actor = { person: USER_ACTOR, system: SYSTEM_ACTOR, agent: { ...agent, run } }[kind];
  return { command: { type, text, reason: text, summary: text, note: text, to, changes, ...details }, actor };
}

function assertInvariants(task) {
  if (task.run) expect(isInProgressStatus(task.status)).toBe(true);
  if (task.run) expect(task.agent).not.toBe("me");
  expect(listBlockingAsks(task).length > 0).toBe(task.status === "waiting");
  expect(task.asks.filter((ask) => ask.kind === "review")).toHaveLength(Number(task.status === "review"));
  expect(["needs-you", "review"].includes(getBoardColumn(task))).toBe(task.asks.length > 0);
  expect(new Set(task.asks.map((ask) => ask.id)).size).toBe(task.asks.length);
  if (task.file.startsWith("archive/")) expect(isInProgressStatus(task.status)).toBe(false);
  if (!isInProgressStatus(task.status)) expect(task.grants).toEqual([]);
  expect(task.turns).toBeLessThanOrEqual(DEFAULT_CONTEXT.maxTurns);
  expect(task.retries).toBeLessThanOrEqual(DEFAULT_CONTEXT.maxRetries);
}

test("no sequence of commands breaks an invariant, and an agent cannot make a decision reserved for the user", async () => {
  const seenTransitions = new Set();
  const property = fc.property(fc.array(stepArbitrary, { minLength: 20, maxLength: 60 }), (steps) => {
    const fixture = new TaskFixture();
    for (const nextStep of steps) {
      const before = fixture.task;
      const { command, actor } = buildCommandAndActor(fixture, nextStep);
      const decision = fixture.tryCommand(command, actor, nextStep.facts);
      if (decision instanceof DomainError) continue;
      const after = fixture.task;
      assertInvariants(after);
      if (actor.kind === "agent" || "run" in command) expect(actor.run ?? command.run).toBe(before.run.id);
      if (isMorePermissive(after.permission, before.permission))
        expect(`${actor.kind} ${command.type}`).toMatch(/^person (edit|answer)$/);
      for (const event of decision) {
        if (event.type === "run-started") expect(before.run).toBeNull();
        if (event.type === "answered" || event.type === "scored") expect(actor.kind).toBe("person");
        if (event.type !== "moved") continue;
        seenTransitions.add(`${event.from} ${event.to}`);
        expect(TRANSITIONS[event.from]).toContain(event.to);
        if (actor.kind === "agent") expect(event.to).toBe("waiting");
        if (event.to === "done" && actor.kind !== "person") expect(after.review).toBe("none");
        if (event.to === "done" && after.review === "score" && event.cause !== "forced")
          expect(after.scores).not.toEqual({});
      }
    }
  });
  await fc.assert(property, { numRuns: 1500 });
  expect([...seenTransitions]).toEqual(
    expect.arrayContaining([
      "active review",
      "active done",
      "waiting queued",
      "review queued",
      "review done",
    ]),
  );
});
