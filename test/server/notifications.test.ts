import { readFileSync } from "node:fs";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { SYSTEM_ACTOR, USER_ACTOR } from "../../src/core/task/events.ts";
import {
  FakeHttpServer,
  reserveUnreachableUrl,
} from "../../src/integrations/test-support/fake-http-server.ts";
import { writeFiles } from "../support/test-machine.ts";
import { startClockedEngine } from "./clocked-engine.ts";

const TASK_TITLE = "Pay <!channel> & @here\u{1F4B8}";
const QUESTION_TEXT = "Go on?\r\nX-Injected: 1";

async function createFixture() {
  const service = await new FakeHttpServer().start();
  const fixture = startClockedEngine(service);
  const listDeliveries = () => fixture.engine.outbox.listNewestFirst();
  return Object.assign(fixture, {
    service,
    listDeliveries,
    setChannel: (input) => fixture.engine.channels.set(input),
    expectLatestDelivery: (expected) =>
      expect.poll(() => listDeliveries()[0], { interval: 5 }).toMatchObject(expected),
    raiseAsk() {
      const id = fixture.addTask(TASK_TITLE);
      fixture.engine.tasks.applyCommands(
        id,
        { type: "raise", ask: { kind: "question", text: QUESTION_TEXT } },
        SYSTEM_ACTOR,
      );
      return id;
    },
  });
}

test("each channel is notified of a new ask once, in its own format, and never of an old one", async () => {
  const { service, setChannel, raiseAsk, listDeliveries, wait, restart, home } = await createFixture();
  raiseAsk();
  await wait(1);
  setChannel({ channel: "slack", url: `${service.url}/services/secret-path` });
  setChannel({ channel: "ntfy", url: `${service.url}/ntfy/secret-topic`, token: "tk_secret" });
  const { secret } = setChannel({
    channel: "webhook",
    url: `${service.url.replace("//", "//me:p%40ss@")}/hook`,
  });
  raiseAsk();
  await expect.poll(() => listDeliveries().map(({ state }) => state)).toEqual(["sent", "sent", "sent"]);
  await restart(() =>
    writeFiles(home.root, {
      "config.yaml": "server:\n  hosts: https://board.example.com\n",
      "tasks/old.md": "---\nstatus: review\n---\nOld",
    }),
  );
  expect(listDeliveries()).toHaveLength(3);
  expect(service.requests).toHaveLength(3);

  const link = "http://127.0.0.1:4680/inbox/T-2/chat";
  const title = `T-2 has a question: ${TASK_TITLE}`;
  const [slack, ntfy, hook] = ["/services/secret-path", "/ntfy/", "/hook"].map((path) =>
    service.requests.find(({ url }) => url.pathname === path),
  );
  expect(JSON.parse(slack.body).text).not.toMatch(/<|@here/);
  expect(slack.body).toContain(`<${link}|`);
  expect(JSON.parse(ntfy.body)).toEqual({
    topic: "secret-topic",
    title,
    message: QUESTION_TEXT,
    click: link,
  });
  expect(ntfy.headers.authorization).toBe("Bearer tk_secret");
  expect(hook.headers.authorization).toBe(`Basic ${btoa("me:p@ss")}`);
  expect(new Webhook(secret).verify(hook.body, hook.headers)).toMatchObject({
    type: "ask.opened",
    data: { title, url: link, ask: { id: "T-2.1", kind: "question" }, task: { id: "T-2" } },
  });
  expect(readFileSync(home.resolvePath("history", "notifications.jsonl"), "utf8")).not.toContain("secret");

  setChannel({ channel: "slack", kinds: ["review"] });
  setChannel({ channel: "webhook", kinds: [] });
  setChannel({ channel: "ntfy", url: `${service.url}/another` });
  const id = raiseAsk();
  await expect.poll(() => service.requests).toHaveLength(4);
  expect(listDeliveries()).toHaveLength(4);
  expect(service.requests[3].headers.authorization).toBeUndefined();
  expect(JSON.parse(service.requests[3].body).click).toBe(`https://board.example.com/inbox/${id}/chat`);
});

test.each(["slack", "ntfy", "webhook"])(
  "%s backs off across a restart, and honours Retry-After",
  async (channel) => {
    const fixture = await createFixture();
    const { service, setChannel, raiseAsk, listDeliveries, expectLatestDelivery, wait } = fixture;
    setChannel({ channel, url: `${service.url}/topic` });
    service.injectedResponses.push({ status: 503 }, { status: 429, headers: { "retry-after": "90" } });
    raiseAsk();
    await expectLatestDelivery({ state: "waiting", attempts: 1, error: expect.stringContaining("503") });
    await wait(5);
    await expectLatestDelivery({ state: "waiting", attempts: 2 });
    await fixture.restart();
    raiseAsk();
    await wait(89);
    expect(listDeliveries()).toMatchObject([{ attempts: 0 }, { attempts: 2 }]);
    await wait(1);
    await expect.poll(listDeliveries).toMatchObject([
      { state: "sent", attempts: 1 },
      { state: "sent", attempts: 3 },
    ]);
    if (channel === "webhook") {
      const ids = service.requests.map(({ headers }) => headers["webhook-id"]);
      expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 0, 3]);
    }

    const [body, reason] = {
      slack: ["no_service", "404 (no_service)."],
      ntfy: [{ code: 40401, http: 404, error: "page not found" }, "404 (page not found)."],
      webhook: ["no /topic here", "404."],
    }[channel];
    service.injectedResponses.push({ status: 404, body });
    raiseAsk();
    await expectLatestDelivery({ state: "failed", nextAt: null, error: expect.stringContaining(reason) });

    setChannel({ channel, url: `${await reserveUnreachableUrl()}/secret-topic` });
    raiseAsk();
    for (let attempts = 1; attempts < 8; attempts++) {
      await expectLatestDelivery({ state: "waiting", attempts });
      await wait((Date.parse(listDeliveries()[0].nextAt) - fixture.clock.now().getTime()) / 1000);
    }
    await expectLatestDelivery({
      state: "failed",
      attempts: 8,
      error: expect.stringMatching(/:\d+: nothing listens there/),
    });

    setChannel({ channel, url: `${service.url}/topic` });
    const { outbox } = fixture.engine;
    const [last, earlier] = listDeliveries();
    const retryResults = await Promise.all([outbox.retry(last.id), outbox.retry(last.id)]);
    expect(retryResults).toMatchObject([
      { ok: true, attempts: 9 },
      { ok: true, attempts: 9 },
    ]);
    fixture.engine.tasks.applyCommands(earlier.task, { type: "cancel", reason: "Not needed" }, USER_ACTOR);
    expect(await outbox.retry(earlier.id)).toMatchObject({ state: "dropped" });
    expect(service.requests).toHaveLength(6);
  },
);

test("after a crash, what was never tried goes out, and only a webhook is repeated", async () => {
  const { service, setChannel, raiseAsk, listDeliveries, restart, home } = await createFixture();
  for (const channel of ["slack", "ntfy", "webhook"]) setChannel({ channel, url: `${service.url}/topic` });
  raiseAsk();
  await expect.poll(() => listDeliveries().filter(({ state }) => state === "sent")).toHaveLength(3);
  await restart(() => {
    const lines = readFileSync(home.resolvePath("history", "notifications.jsonl"), "utf8").split("\n");
    const interruptedLines = lines.filter((line) => line.includes('"sending"') && !line.includes("ntfy"));
    writeFiles(home.root, { "history/notifications.jsonl": `${interruptedLines.join("\n")}\n{"id":"T-1` });
  });
  await expect
    .poll(() => Object.fromEntries(listDeliveries().map(({ channel, state }) => [channel, state])))
    .toEqual({ slack: "failed", ntfy: "sent", webhook: "sent" });
  expect(service.requests).toHaveLength(5);
});
