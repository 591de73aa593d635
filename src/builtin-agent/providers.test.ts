import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import {
  createPermissionResponder,
  createTempDirectory,
  startTestAgent,
  TEST_API_KEY,
  type TestAgent,
} from "./test-support/client.ts";
import { createToolCallReply } from "./test-support/mock-model.ts";
import { createTestPdf } from "./test-support/pdf.ts";

const IMAGE_BASE64 = Buffer.from("\x89PNG\r\n\x1a\nnot much of a picture", "latin1").toString("base64");
const PDF_BASE64 = createTestPdf("The invoice total is 42").toString("base64");

const createErrorStep = (status, error, headers) => () => Response.json({ error }, { status, headers });
const createUsage = (input, output) => ({
  usage: {
    ...{ prompt_tokens: input, completion_tokens: output },
    ...{ input_tokens: input, output_tokens: output },
    ...{ promptTokenCount: input, candidatesTokenCount: output },
  },
});

describe.each([
  {
    provider: "anthropic",
    settings: { MISSIONCTL_AGENT_KEY: "", ANTHROPIC_API_KEY: TEST_API_KEY },
    keyHeader: "x-api-key",
    overflow: "prompt is too long: 210000 tokens > 200000 maximum",
  },
  {
    provider: "openai",
    settings: { MISSIONCTL_AGENT_KEY: "", OPENAI_API_KEY: TEST_API_KEY },
    keyHeader: "authorization",
    overflow: "Your input exceeds the context window of this model.",
  },
  {
    provider: "google",
    settings: { MISSIONCTL_AGENT_KEY: "", GEMINI_API_KEY: TEST_API_KEY },
    keyHeader: "x-goog-api-key",
    overflow: "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
  },
  {
    provider: "compatible",
    settings: { COPY_OF_KEY: TEST_API_KEY },
    keyHeader: "authorization",
    overflow: "the request exceeds the available context size, try increasing it",
  },
])("$provider", ({ provider, settings, keyHeader, overflow }) => {
  let agent: TestAgent;
  let model: TestAgent["model"];
  const createRejectionStep = (status, message, headers) =>
    createErrorStep(
      status,
      { message, type: "error", code: provider === "google" ? status : null, status: "" },
      headers,
    );
  beforeAll(async () => {
    agent = await startTestAgent(provider, {
      ...settings,
      MISSIONCTL_AGENT_CONTEXT: "50000",
      KEPT: "kept-value",
    });
    model = agent.model;
  });

  test("writes, edits, reads, searches and runs commands, requesting permission for each", async () => {
    const session = await agent.open({ cwd: createTempDirectory({ "AGENTS.md": "Prices are in cents." }) });
    const path = join(session.cwd, "src/a.txt");
    model.script(
      createToolCallReply("write", { path: "src/a.txt", content: "one\n" }),
      createToolCallReply("edit", { path: "src/a.txt", oldText: "one", newText: "two" }),
      createToolCallReply("read", { path: "src/a.txt" }),
      createToolCallReply("search", { pattern: "tw." }),
      createToolCallReply("shell", { command: "tr a-z A-Z < src/a.txt" }),
    );

    expect(await session.prompt("Go")).toMatchObject({ stopReason: "end_turn" });

    expect(readFileSync(path, "utf8")).toBe("two\n");
    const calls = [
      {
        kind: "edit",
        locations: [{ path }],
        content: [{ type: "diff", path, oldText: null, newText: "one\n" }],
      },
      { kind: "edit", rawInput: { path }, content: [{ oldText: "one\n", newText: "two\n" }] },
      { kind: "read", title: "Read src/a.txt", locations: [{ path }] },
      { kind: "search", locations: [{ path: session.cwd }] },
      { kind: "execute", rawInput: { command: "tr a-z A-Z < src/a.txt" } },
    ];
    expect(session.asked).toMatchObject(calls);
    expect(session.ofKind("tool_call")).toMatchObject(calls);
    expect(session.ofKind("tool_call_update").at(-1)).toMatchObject({
      toolCallId: session.asked[4].toolCallId,
      status: "completed",
      content: [{ content: { text: "TWO\n" } }],
    });
    for (const text of ["Prices are in cents.", "1\\ttwo", "src/a.txt:1: two", "TWO"]) {
      expect(model.lastBody()).toContain(text);
    }
    expect(model.requests[0].headers.get(keyHeader)).toContain(TEST_API_KEY);
    expect(model.lastBody().includes('"cache_control"')).toBe(provider === "anthropic");
  });

  test("reports a denied call to the model and continues", async () => {
    const session = await agent.open();
    session.answer = createPermissionResponder("reject_once");
    model.script(createToolCallReply("shell", { command: "touch denied" }));

    expect(await session.prompt("Go")).toMatchObject({ stopReason: "end_turn" });

    expect(existsSync(join(session.cwd, "denied"))).toBe(false);
    expect(model.lastBody()).toContain("was denied");
    expect(session.ofKind("tool_call_update")).toMatchObject([{ status: "failed" }]);
  });

  test("removes the API key from the environment of commands", async () => {
    model.script(createToolCallReply("shell", { command: "env" }));
    await (await agent.open()).prompt("Go");
    expect(model.lastBody()).toContain("KEPT=kept-value");
    expect(model.lastBody()).not.toMatch(new RegExp(`${TEST_API_KEY}|MISSIONCTL_AGENT`));
  });

  test("streams thoughts and text, and counts the tokens of each turn", async () => {
    const session = await agent.open();
    const content = "An answer long enough to come in several pieces.";
    model.script(
      { ...createToolCallReply("search", {}), ...createUsage(100, 10) },
      { content, reasoning: "Let me think.", ...createUsage(200, 20) },
      { content: "Again.", ...createUsage(300, 30) },
    );

    expect((await session.prompt("Go")).usage).toMatchObject({
      inputTokens: 300,
      outputTokens: 30,
      totalTokens: 330,
    });

    expect(session.streamed()).toBe(content);
    expect(session.ofKind("agent_message_chunk").length).toBeGreaterThan(1);
    expect(session.streamed("agent_thought_chunk")).toBe("Let me think.");
    expect(session.ofKind("usage_update").at(-1)).toEqual({
      sessionUpdate: "usage_update",
      used: 220,
      size: 50000,
    });
    expect((await session.prompt("More")).usage.totalTokens).toBe(330);
  });

  test("sends images, PDFs and text files to the model, also after a resume", async () => {
    const session = await agent.open();
    model.script();
    await session.prompt(
      "Look",
      { type: "image", mimeType: "image/png", data: IMAGE_BASE64 },
      {
        type: "resource",
        resource: { uri: "file:///bill.pdf", mimeType: "application/pdf", blob: PDF_BASE64 },
      },
      { type: "resource", resource: { uri: "file:///notes.md", text: "Pay by Friday" } },
    );
    await (await agent.open({ resume: session.sessionId })).prompt("Again");

    expect(model.requests).toHaveLength(2);
    for (const { body } of model.requests) {
      expect(body).toContain(IMAGE_BASE64);
      expect(body).toContain(provider === "compatible" ? "The invoice total is 42" : PDF_BASE64);
      expect(body).toContain("Pay by Friday");
    }
  });

  test("compacts when the provider reports a context overflow", async () => {
    const session = await agent.open({ cwd: createTempDirectory({ "big.txt": "a great deal of text" }) });
    model.script(createToolCallReply("read", { path: "big.txt" }), createRejectionStep(400, overflow), {
      content: "I read big.txt.",
    });

    expect(await session.prompt("Study the file")).toMatchObject({ stopReason: "end_turn" });

    expect(model.requests[2].body).toContain("a great deal of text");
    expect(model.lastBody()).toMatch(/Study the file.*I read big.txt/);
    expect(model.lastBody()).not.toContain("a great deal of text");
    expect(session.streamed()).toBe("Done.");
  });

  test("returns a hint for a rejected API key without echoing the key", async () => {
    model.script(createRejectionStep(401, `Incorrect key ${TEST_API_KEY}`));
    const error = await (await agent.open()).prompt("Go").catch((error) => error);
    expect(error).toMatchObject({
      code: -32000,
      message: expect.stringContaining("missionctl agent setup builtin"),
    });
    expect(error.message).not.toContain(TEST_API_KEY);
  });

  test("retries a rate-limited request three times, then reports the error", async () => {
    const session = await agent.open();
    const rateLimitStep = createRejectionStep(429, "Slow down", { "retry-after-ms": "1" });
    model.script(rateLimitStep, rateLimitStep);
    expect(await session.prompt("Go")).toMatchObject({ stopReason: "end_turn" });

    model.script(...Array(10).fill(rateLimitStep));
    await expect(session.prompt("Go")).rejects.toMatchObject({ data: { errorKind: "rate_limit" } });
    expect(model.requests).toHaveLength(4);

    model.script(createRejectionStep(429, "Slow down", { "retry-after": "90" }));
    await expect(session.prompt("Go")).rejects.toMatchObject({
      data: { errorKind: "rate_limit", retryAfterMs: 90_000 },
    });
  });

  test("does not treat a truncated stream as a complete reply", async () => {
    model.script(() => new Response(": waiting\n\n", { headers: { "content-type": "text/event-stream" } }));
    const session = await agent.open();
    await session.prompt("Go");
    expect(session.streamed()).toBe("Done.");
  });

  test("includes the model name in the error for an unknown model", async () => {
    model.script(createRejectionStep(404, "No such model"));
    await expect((await agent.open()).prompt("Go")).rejects.toThrow(/does not know the model "mock-model"/);
  });
});

test("maps Google's HTTP 400 for an invalid key to an authentication error", async () => {
  const agent = await startTestAgent("google");
  const details = [{ reason: "API_KEY_INVALID" }];
  agent.model.script(
    createErrorStep(400, { code: 400, message: "API key not valid.", status: "INVALID_ARGUMENT", details }),
  );
  await expect((await agent.open()).prompt("Go")).rejects.toMatchObject({ code: -32000 });
});
