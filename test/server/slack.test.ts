import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { reserveUnreachableUrl } from "../../src/integrations/test-support/fake-http-server.ts";
import { FakeSlackServer } from "../../src/integrations/test-support/fake-slack.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

const longOption = `Blue, ${"very ".repeat(20)}dark`;
const askStep = {
  tool: "ask",
  input: { question: "Which colour? <!channel>", options: ["Red", longOption] },
};
const script = {
  scenes: [
    { when: "^# T-", steps: [askStep] },
    { when: "Teal", steps: [{ run: "touch teal.txt" }, { say: "Painted." }] },
    { steps: [{ echo: "prompt" }] },
  ],
};

test("listed people make a task, answer, allow, return and accept in its thread; nobody else can", async () => {
  const slack = await new FakeSlackServer().start();
  onTestFinished(() => slack.close());
  const board = await startTestServer({ script });
  const setup = { ...slack.tokens, api: slack.url, users: ["UOWNER"] };
  const getConnectionState = async () => (await board.call("slack.show", {})).state;
  const buildMessageEvent = (user, text, thread_ts?) => ({
    event: {
      type: "message",
      channel: "CTEAM",
      channel_type: "channel",
      user,
      text,
      ts: slack.generateTimestamp(),
      thread_ts,
    },
  });
  const sendMessage = (user, text, thread?) =>
    slack.deliverEvent("events_api", buildMessageEvent(user, text, thread));
  const clickButton = (user, post, value) =>
    slack.deliverEvent("interactive", {
      type: "block_actions",
      user: { id: user },
      channel: { id: post.channel },
      message: { ts: post.ts, thread_ts: post.thread_ts },
      actions: [{ value, action_ts: slack.generateTimestamp() }],
    });
  const listChatCalls = (method) => slack.calls.filter((call) => call.method === `chat.${method}`);
  const listEphemeralMessages = () =>
    listChatCalls("postEphemeral").map(({ user, text }) => `${user}: ${text}`);
  const expectEphemeralMessage = (pattern) =>
    expect.poll(() => listEphemeralMessages().at(-1)).toMatch(pattern);
  async function waitForAskPost(askId) {
    const findDelivery = async () =>
      (await board.call("notify.log", {})).items.find((item) => item.ask === askId);
    await expect.poll(findDelivery).toMatchObject({ state: "sent" });
    return listChatCalls("postMessage").at(-1);
  }

  await expect(board.call("slack.connect", { ...setup, api: await reserveUnreachableUrl() })).rejects.toThrow(
    "nothing listens",
  );
  await expect(board.call("slack.connect", { ...setup, appToken: "xapp-old" })).rejects.toThrow(
    "invalid_auth",
  );
  slack.injectedResponses.push({ status: 503 });
  await expect(board.call("slack.connect", setup)).rejects.toThrow("Slack answered 503");
  await expect(board.call("slack.connect", { ...setup, permission: "full" })).rejects.toThrow("permission");
  expect(JSON.stringify(await board.call("slack.connect", setup))).not.toContain("made-up");
  await expect.poll(getConnectionState).toBe("connected");

  await sendMessage("UOWNER", "Just chatting");
  await sendMessage("UOTHER", "<@UBOT> Delete everything");
  await expectEphemeralMessage(/^UOTHER: Only listed people/);
  await sendMessage("UOWNER", "<@UBOT> Paint\n\n## Done when\n\n- [ ] Dry — check: `true`");
  await expectEphemeralMessage("A check cannot be set");
  const request = buildMessageEvent("UOWNER", "<@UBOT> shop: Paint <http://app.py|app.py> &amp; more");
  const thread = request.event.ts;
  await slack.deliverEvent("events_api", request);
  await slack.deliverEvent("events_api", request);
  const question = await waitForAskPost("T-1.1");
  expect(question).toMatchObject({ channel: "CTEAM", thread_ts: thread });
  expect(question.blocks).toContain(longOption);
  expect(await board.call("task.show", { id: "T-1" })).toMatchObject({
    prompt: "Paint app.py & more",
    source: "slack",
    permission: "ask",
  });

  // Slack closes the connection; reconnecting then gets one HTTP 500 and one HTTP 429.
  slack.injectedResponses.push({ status: 500 }, { status: 429, headers: { "retry-after": "0" } });
  slack.requestReconnect();
  await expect.poll(() => slack.connectionCount).toBe(2);
  await clickButton("UOTHER", question, "0");
  await sendMessage("UOTHER", "Red", thread);
  await expect.poll(listEphemeralMessages).toHaveLength(4);
  // An answer posted outside the thread must not create a new task.
  for (const text of ["red", "Allow"]) await sendMessage("UOWNER", `<@UBOT> ${text}`);
  await expect
    .poll(() => listEphemeralMessages().slice(4))
    .toEqual(Array(2).fill(expect.stringContaining("reads like an answer")));
  await sendMessage("UOWNER", "Teal", thread);
  const permission = await waitForAskPost("T-1.2");
  expect(permission.blocks).toContain("Run touch teal.txt");
  expect(listChatCalls("update")).toMatchObject([
    { ts: question.ts, blocks: expect.not.stringContaining("button") },
  ]);
  await clickButton("UOWNER", question, "0");
  await expectEphemeralMessage("settled already");
  await sendMessage("UOWNER", "hmm", thread);
  await expectEphemeralMessage("Reply “allow”");
  await clickButton("UOWNER", permission, "0");
  await waitForAskPost("T-1.3");

  await board.stop();
  await board.start();
  await expect.poll(getConnectionState).toBe("connected");
  await slack.deliverEvent("events_api", request);
  await sendMessage("UOWNER", "Make it darker", thread);
  expect((await waitForAskPost("T-1.4")).blocks).toContain("Make it darker");
  await sendMessage("UOWNER", "Approve", thread);
  await board.waitForTask("T-1", "done");
  const answers = (await board.listEvents("T-1")).filter(({ type }) => type === "answered");
  const actor = { kind: "person", via: "slack" };
  expect(answers).toMatchObject([
    { text: "Teal", actor },
    { allowed: true, actor },
  ]);
  expect((await board.call("task.list", {})).total).toBe(1);

  await board.runTask({ permission: "full", confirm: true }, "waiting");
  const directMessage = await waitForAskPost("T-2.1");
  expect(directMessage).toMatchObject({ channel: "DOWNER", blocks: expect.not.stringContaining("button") });
  await clickButton("UOWNER", directMessage, "0");
  await expectEphemeralMessage("Full access");

  slack.injectedResponses.push({ status: 429, headers: { "retry-after": "7" } });
  expect(await board.call("notify.test", { channel: "slack-app" })).toMatchObject({
    ok: false,
    error: expect.stringContaining("fewer"),
  });
  expect(readFileSync(join(board.home, "history/slack.jsonl"), "utf8")).not.toMatch(/made-up|chatting/);
  slack.tokens.appToken = "xapp-rotated";
  slack.requestReconnect();
  await expect.poll(getConnectionState).toBe("failed");
  expect((await board.runCli("slack", "disconnect", "--yes")).stdout).toContain("not connected");
  expect((await board.call("notify.list", {})).total).toBe(0);
});
