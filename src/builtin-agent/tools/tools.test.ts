import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import {
  createPermissionResponder,
  createTempDirectory,
  startTestAgent,
  TEST_API_KEY,
  type TestAgent,
} from "../test-support/client.ts";
import { createToolCallReply, startHttpServer } from "../test-support/mock-model.ts";
import { createTestPdf } from "../test-support/pdf.ts";
import { isProcessRunning } from "../test-support/processes.ts";

let agent: TestAgent;
beforeAll(async () => {
  agent = await startTestAgent("compatible");
});

const openSessionWithFiles = (files) => agent.open({ cwd: createTempDirectory(files) });
const readSessionFile = (session, name) => readFileSync(join(session.cwd, name), "utf8");

/** Scripts one call of the tool `name`, and returns the tool result that the model received. */
async function invokeTool(session, name, input) {
  agent.model.script(createToolCallReply(name, input));
  await session.prompt("Go");
  return JSON.parse(agent.model.lastBody()).messages.at(-1).content;
}

describe("files", () => {
  test("reads a long file in pages", async () => {
    const session = await openSessionWithFiles({
      long: Array.from({ length: 9000 }, (_, index) => `row ${index + 1}\n`).join(""),
    });
    const page = await invokeTool(session, "read", { path: "long" });
    expect(page.length).toBeLessThan(31_000);
    const offset = Number(page.match(/Continue at offset (\d+)/)[1]);
    expect(page).toContain(`row ${offset - 1}\n[`);
    expect(await invokeTool(session, "read", { path: "long", offset, limit: 1 })).toMatch(
      `${offset}\trow ${offset}\n[`,
    );
  });

  test("reads a PDF, and reports the cause for each unreadable file", async () => {
    const session = await openSessionWithFiles({
      "a.pdf": createTestPdf("Hello"),
      "bad.pdf": "no",
      binary: Buffer.from([255, 0]),
    });
    execFileSync("mkfifo", [join(session.cwd, "pipe")]);
    expect(await invokeTool(session, "read", { path: "a.pdf" })).toBe("1\tHello\n");
    expect(await invokeTool(session, "read", { path: "bad.pdf" })).toContain("Cannot read the PDF");
    expect(await invokeTool(session, "read", { path: "binary" })).toContain("not UTF-8");
    expect(await invokeTool(session, "read", { path: "pipe" })).toContain("not a regular file");
    expect(await invokeTool(session, "read", { path: "missing" })).toContain("no such file");
  });

  test("edits only an unambiguous match, literally, and keeps line endings", async () => {
    const session = await openSessionWithFiles({ a: "x\r\ny\r\nx\r\n" });
    expect(await invokeTool(session, "edit", { path: "a", oldText: "x", newText: "z" })).toContain("2 times");
    expect(await invokeTool(session, "edit", { path: "a", oldText: "q", newText: "z" })).toContain(
      "not in the file",
    );
    await invokeTool(session, "edit", { path: "a", oldText: "x\ny", newText: "$&\nx" });
    await invokeTool(session, "edit", { path: "a", oldText: "x", newText: "z", replaceAll: true });
    expect(readSessionFile(session, "a")).toBe("$&\r\nz\r\nz\r\n");
  });

  test("does not overwrite a change made while it waited for permission", async () => {
    const session = await openSessionWithFiles({ a: "old" });
    session.answer = (request) => {
      writeFileSync(join(session.cwd, "a"), "by hand");
      return createPermissionResponder("allow_once")(request);
    };
    expect(await invokeTool(session, "write", { path: "a", content: "new" })).toContain("changed while");
    expect(readSessionFile(session, "a")).toBe("by hand");
  });

  test("a denied edit reveals no file content to the model", async () => {
    const session = await openSessionWithFiles({ a: "text" });
    session.answer = createPermissionResponder("reject_once");
    expect(await invokeTool(session, "edit", { path: "a", oldText: "guess", newText: "" })).toContain(
      "denied",
    );
  });

  test("reports a malformed call to the model without a permission request", async () => {
    const session = await agent.open();
    expect(await invokeTool(session, "write", { path: "a" })).toMatch(/Invalid input.*content/s);
    expect(await invokeTool(session, "browse", {})).toContain('no tool "browse"');
    agent.model.script({ toolCalls: [{ name: "write", arguments: '{"path": "a", "cont' }] });
    await session.prompt("Go");
    expect(agent.model.lastBody()).toContain("Invalid input");
    expect(session.asked).toEqual([]);
  });
});

describe("search", () => {
  test("respects .gitignore, also a parent's, and filters by glob", async () => {
    const session = await openSessionWithFiles({
      ".git/config": "# needle",
      ".gitignore": "*.log\nbuilt/\n",
      ".github/ci.yml": "needle",
      "built/a.ts": "needle",
      "src/a.ts": "hay\nNeedle",
      "src/a.log": "needle",
    });
    expect(await invokeTool(session, "search", { pattern: "needle", ignoreCase: true })).toBe(
      ".github/ci.yml:1: needle\nsrc/a.ts:2: Needle\n",
    );
    expect(await invokeTool(session, "search", { path: "src" })).toBe("src/a.ts\n");
    expect(await invokeTool(session, "search", { glob: "*.yml" })).toBe(".github/ci.yml\n");
  });

  test("neither search nor AGENTS.md loading reads outside the working directory", async () => {
    const outsideDirectory = createTempDirectory({ "private.md": "private words" });
    const session = await agent.open();
    symlinkSync(outsideDirectory, join(session.cwd, "link"));
    symlinkSync(join(outsideDirectory, "private.md"), join(session.cwd, "AGENTS.md"));
    for (const glob of [undefined, "link/*", "../**", `${outsideDirectory}/*`]) {
      expect(await invokeTool(session, "search", { pattern: "private", glob })).toContain("Nothing found");
    }
    expect(agent.model.lastBody()).not.toContain("private words");
  });

  test("times out on a pattern with catastrophic backtracking", async () => {
    const session = await openSessionWithFiles({ a: `${"a".repeat(60)}!` });
    expect(await invokeTool(session, "search", { pattern: "^(a+)+$" })).toContain("takes too long");
  });
});

describe("shell", () => {
  test("returns both streams in order with the exit code, and provides an empty stdin", async () => {
    const result = await invokeTool(await agent.open(), "shell", {
      command: "cat; echo out; echo err >&2; exit 3",
    });
    expect(result).toBe("out\nerr\n\n[Ended with exit code 3.]");
  });

  test("keeps the head and tail of oversized output", async () => {
    const result = await invokeTool(await agent.open(), "shell", { command: "seq 500000" });
    expect(result).toMatch(/^1\n2\n.*characters left out.*\n500000\n$/s);
    expect(result.length).toBeLessThan(31_000);
  });

  test("kills a command at its timeout", async () => {
    const result = await invokeTool(await agent.open(), "shell", {
      command: "sleep 600",
      timeoutSeconds: 0.05,
    });
    expect(result).toContain("time limit");
  });

  test("kills a command's background processes", async () => {
    const pid = Number(await invokeTool(await agent.open(), "shell", { command: "sleep 600 & echo $!" }));
    expect(pid).toBeGreaterThan(1);
    await expect.poll(() => isProcessRunning(pid)).toBe(false);
  });
});

describe("MCP", () => {
  test("calls the board over HTTP with its headers, and requests permission only for other servers", async () => {
    const received = [];
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: "board", version: "1.0.0" });
      server.registerTool("deliver", { inputSchema: z.object({ summary: z.string() }) }, ({ summary }) => {
        received.push(summary);
        return { content: [{ type: "text", text: "Delivered." }] };
      });
      return server;
    });
    const board = await startHttpServer((request) =>
      request.headers.get("authorization") === "Bearer run-token"
        ? handler.fetch(request)
        : new Response(null, { status: 403 }),
    );
    onTestFinished(board.stop);
    const session = await agent.open({
      mcpServers: [
        {
          type: "http",
          name: "board",
          url: board.url,
          headers: [{ name: "Authorization", value: "Bearer run-token" }],
        },
        {
          name: "my notes",
          command: process.execPath,
          args: [join(import.meta.dirname, "../test-support/stdio-server.ts")],
          env: [{ name: "GREETING", value: "hello there" }],
        },
      ],
    });

    expect(await invokeTool(session, "mcp__board__deliver", { summary: "Fixed" })).toBe("Delivered.");
    expect(received).toEqual(["Fixed"]);
    expect(session.asked).toEqual([]);

    const { name } = JSON.parse(agent.model.lastBody()).tools.at(-1).function;
    expect(name).toMatch(/^mcp__my_notes__environment\w*$/);
    const environment = await invokeTool(session, name, {});
    expect(environment).toContain("hello there");
    expect(environment).not.toContain(TEST_API_KEY);
    expect(session.asked).toMatchObject([{ kind: "other", title: "my notes: environment" }]);
  });

  test("includes the server name in the error when a server fails to start", async () => {
    const mcpServers = [
      { name: "broken", command: join(createTempDirectory(), "missing"), args: [], env: [] },
    ];
    await expect(agent.open({ mcpServers })).rejects.toThrow('Cannot use the MCP server "broken"');
  });
});
