import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { createTempDirectory, startTestAgent, type TestAgent } from "./test-support/client.ts";
import { createToolCallReply } from "./test-support/mock-model.ts";
import { isProcessRunning } from "./test-support/processes.ts";

const SIGTERM_IGNORING_CALL = createToolCallReply("shell", {
  command: "trap '' TERM; sleep 600 & echo $! > pid; wait",
});
const createRejectionStep = (message) => () => Response.json({ error: { message } }, { status: 400 });
const combineToolCalls = (...replies) => ({ toolCalls: replies.flatMap((reply) => reply.toolCalls) });

/** Returns a step that streams `partialText` with no finish reason, then closes the stream if `ends` is true. */
const createPartialReplyStep =
  (partialText, { ends }) =>
  () => {
    const event = `data: ${JSON.stringify({ choices: [{ delta: { content: partialText } }] })}\n\n`;
    const body = new ReadableStream({
      start(controller) {
        controller.enqueue(Buffer.from(event));
        if (ends) controller.close();
      },
    });
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  };

async function waitForProcessStart(session) {
  const readPid = () => Number(readFileSync(join(session.cwd, "pid"), "utf8"));
  await expect.poll(readPid).toBeGreaterThan(1);
  expect(isProcessRunning(readPid())).toBe(true);
  return readPid();
}

let agent: TestAgent;
let model: TestAgent["model"];
const getSentMessages = () => JSON.parse(model.lastBody()).messages;
beforeAll(async () => {
  agent = await startTestAgent("compatible", { MISSIONCTL_AGENT_KEY: "", OPENAI_API_KEY: "for-openai-only" });
  model = agent.model;
});

describe("cancel", () => {
  test("kills a command and its children, skips the remaining calls, and accepts a new prompt", async () => {
    const session = await agent.open();
    model.script(
      combineToolCalls(SIGTERM_IGNORING_CALL, createToolCallReply("write", { path: "later", content: "" })),
    );
    const turn = session.prompt("Go");
    const pid = await waitForProcessStart(session);
    await expect(session.prompt("Meanwhile")).rejects.toThrow("already working");

    await session.cancel();

    expect(await turn).toMatchObject({ stopReason: "cancelled" });
    await expect.poll(() => isProcessRunning(pid)).toBe(false);
    await session.prompt("Carry on");
    expect(existsSync(join(session.cwd, "later"))).toBe(false);
    expect(getSentMessages().map(({ role }) => role)).toEqual([
      "system",
      "user",
      "assistant",
      "tool",
      "tool",
      "user",
    ]);
  });

  test("does not wait for an unanswered permission request", async () => {
    const session = await agent.open();
    session.answer = () => session.cancel().then(() => new Promise(() => {}));
    model.script(createToolCallReply("write", { path: "a", content: "" }));
    expect(await session.prompt("Go")).toMatchObject({ stopReason: "cancelled" });
    expect(existsSync(join(session.cwd, "a"))).toBe(false);
  });

  test("aborts a streaming reply and keeps the partial text", async () => {
    const session = await agent.open();
    model.script(createPartialReplyStep("I will begin by", { ends: false }));
    const turn = session.prompt("Go");
    await expect.poll(() => session.streamed()).toBe("I will begin by");
    await session.cancel();
    expect(await turn).toMatchObject({ stopReason: "cancelled" });
    await session.prompt("Not that way");
    expect(getSentMessages().at(-2)).toMatchObject({ role: "assistant", content: "I will begin by" });
  });
});

describe("resume", () => {
  test("restores a session after a SIGKILL during a command, which is also killed", async () => {
    const killedAgent = await startTestAgent("compatible", { MISSIONCTL_AGENT_STATE: agent.state });
    const originalSession = await killedAgent.open();
    killedAgent.model.script(
      combineToolCalls(createToolCallReply("shell", { command: "echo first result" }), SIGTERM_IGNORING_CALL),
    );
    originalSession.prompt("Remember the plan").catch(() => {});
    const pid = await waitForProcessStart(originalSession);

    killedAgent.child.kill("SIGKILL");
    await expect.poll(() => isProcessRunning(pid)).toBe(false);
    model.script();
    await (await agent.open({ resume: originalSession.sessionId, cwd: originalSession.cwd })).prompt(
      "Carry on",
    );

    const [, prompt, { tool_calls: calls }, ...laterMessages] = getSentMessages();
    expect(prompt.content).toBe("Remember the plan");
    expect(laterMessages).toMatchObject([
      { tool_call_id: calls[0].id, content: "first result\n" },
      { tool_call_id: calls[1].id, content: expect.stringContaining("Interrupted") },
      { role: "user", content: "Carry on" },
    ]);
  });

  test("rejects an unknown or corrupt session", async () => {
    const { sessionId } = await agent.open();
    writeFileSync(join(agent.state, `${sessionId}.json`), '{"messages": [7], "tokens": 0}');
    for (const resume of [sessionId, randomUUID(), "../elsewhere"]) {
      await expect(agent.open({ resume })).rejects.toMatchObject({
        code: -32002,
        message: expect.stringContaining("Start a new one"),
      });
    }
  });
});

describe("a long context", () => {
  test("is compacted before it overflows, keeping the prompt and the latest work", async () => {
    const session = await agent.open({
      cwd: createTempDirectory({ old: "early words\n".repeat(500), new: "late words" }),
    });
    model.script(
      createToolCallReply("read", { path: "old" }),
      {
        ...createToolCallReply("read", { path: "new" }),
        usage: { prompt_tokens: 30_000, completion_tokens: 10 },
      },
      { content: "The first file is repetitive." },
    );

    await session.prompt("Compare the files");

    expect(model.requests[2].body).toContain("early words");
    expect(model.lastBody()).not.toContain("early words");
    expect(getSentMessages().slice(1)).toMatchObject([
      { content: "Compare the files" },
      { content: expect.stringContaining("The first file is repetitive.") },
      { role: "assistant" },
      { role: "tool", content: "1\tlate words\n" },
    ]);
  });

  test("that is one oversized prompt fails with the cause, and the session recovers", async () => {
    const session = await agent.open();
    const overflow = createRejectionStep("maximum context length is 4096 tokens");
    model.script(overflow);
    await expect(session.prompt("word ".repeat(5000))).rejects.toThrow("does not fit");

    model.script(overflow, overflow, { content: "A list of words." });
    await session.prompt("Something shorter");
    expect(model.requests[2].body.length).toBeLessThan(model.requests[1].body.length / 2);
    expect(model.lastBody()).toMatch(/A list of words.*Something shorter/);
  });
});

describe("a turn", () => {
  test("sends no key to a compatible server unless one is set for it", async () => {
    model.script();
    await (await agent.open()).prompt("Go");
    expect(model.requests[0].headers.has("authorization")).toBe(false);
  });

  test("removes an attachment that the model rejects, so the session stays usable", async () => {
    const session = await agent.open();
    model.script(createRejectionStep("This model takes no images"));
    const image = { type: "image", mimeType: "image/png", data: "cGljdHVyZQ==" };
    await expect(session.prompt("Look", image)).rejects.toThrow("takes no images");
    await session.prompt("Then without");
    expect(model.lastBody()).toMatch(/Look.*attachment was removed/);
    expect(model.lastBody()).not.toContain(image.data);
  });

  test("retries when a reply is truncated", async () => {
    model.script(createPartialReplyStep("Half a", { ends: true }));
    expect(await (await agent.open()).prompt("Go")).toMatchObject({ stopReason: "end_turn" });
    expect(model.requests).toHaveLength(2);
  });

  test("counts cached and uncached input tokens separately", async () => {
    const usage = {
      prompt_tokens: 1000,
      completion_tokens: 5,
      prompt_tokens_details: { cached_tokens: 900 },
    };
    const event = { choices: [{ delta: { content: "Hi" }, finish_reason: "stop" }], usage };
    model.script(() => new Response(`data: ${JSON.stringify(event)}\n\n`));
    expect(await (await agent.open()).prompt("Go")).toMatchObject({
      usage: { inputTokens: 100, cachedReadTokens: 900, outputTokens: 5, totalTokens: 1005 },
    });
  });

  test("returns max_tokens for a reply truncated at the output limit", async () => {
    model.script({ content: "Half a", finishReason: "length" });
    expect(await (await agent.open()).prompt("Go")).toMatchObject({ stopReason: "max_tokens" });
  });

  test("stops at the step limit, even if the model reuses one tool call id", async () => {
    model.script(...Array(400).fill({ toolCalls: [{ id: "call_0", name: "x", arguments: "{}" }] }));
    const session = await agent.open();
    expect(await session.prompt("Go")).toMatchObject({ stopReason: "max_turn_requests" });
    expect(new Set(session.ofKind("tool_call").map(({ toolCallId }) => toolCallId)).size).toBe(300);
  });
});
