// Compares start-up time and memory with OpenCode's, on Linux: node measure.ts BUNDLE
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk/unstable";
import { LLMock } from "@copilotkit/aimock";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { PROVIDER_NAMES } from "../providers.ts";
import { createToolCallReply, startHttpServer } from "./mock-model.ts";

const RUN_COUNT = 5;
const bundlePath = resolve(process.argv[2] ?? "dist/builtin-agent.js");
const openCodePath = join(import.meta.dirname, "../../../test/real-agents/node_modules/.bin/opencode");

const mock = new LLMock({ host: "127.0.0.1", port: 0 });
mock.on({ predicate: () => true }, ({ tools = [], messages }) => {
  const shell = tools.find((tool) => ["shell", "bash"].includes(tool.function.name))?.function.name;
  if (!shell || messages.some(({ role }) => role === "tool")) return { content: "Done." };
  return createToolCallReply(shell, { command: "touch made", description: "Make a file" });
});
await mock.start();

const board = await startHttpServer(
  createMcpHandler(() => {
    const server = new McpServer({ name: "board", version: "1.0.0" });
    server.registerTool("deliver", {}, () => ({ content: [] }));
    return server;
  }).fetch,
);

/** Returns the resident memory of `rootPid` and its descendants, in megabytes. */
function measureMemoryMb(rootPid: number | undefined): number {
  const rows = execFileSync("ps", ["-eo", "pid=,ppid=,rss="], { encoding: "utf8" })
    .split("\n")
    .map((row) => row.trim().split(/\s+/).map(Number));
  const sumResidentKb = (pid: number | undefined): number =>
    rows.reduce(
      (sum, [id, parent, size = 0]) => sum + (id === pid ? size : parent === pid ? sumResidentKb(id) : 0),
      0,
    );
  return sumResidentKb(rootPid) / 1024;
}

async function measureRun(command: string, args: string[], env: NodeJS.ProcessEnv & { HOME: string }) {
  const cwd = mkdtempSync(join(env.HOME, "work-"));
  const startedAt = performance.now();
  const child = spawn(command, args, { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
  const { agent } = acp
    .client({ name: "measure" })
    .onNotification("session/update", () => {})
    .onRequest("session/request_permission", ({ params: { options } }) => ({
      outcome: {
        outcome: "selected",
        optionId: options.find(({ kind }) => kind === "allow_once")?.optionId ?? "",
      },
    }))
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  await agent.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION });
  const mcpServers: acp.McpServer[] = [{ type: "http", name: "board", url: board.url, headers: [] }];
  const { sessionId } = await agent.request("session/new", { cwd, mcpServers });
  const readyMs = performance.now() - startedAt;
  const readyMb = measureMemoryMb(child.pid);
  await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text: "Make a file" }] });
  const afterTurnMb = measureMemoryMb(child.pid);
  child.kill("SIGKILL");
  await once(child, "exit");
  if (!existsSync(join(cwd, "made"))) throw new Error(`${command} did not run the command.`);
  return { readyMs, readyMb, afterTurnMb };
}

async function benchmarkAgent(name: string, command: string, args: string[], settings: NodeJS.ProcessEnv) {
  const home = mkdtempSync(join(tmpdir(), "measure-"));
  const env = { PATH: "/usr/bin:/bin", HOME: home, MISSIONCTL_AGENT_STATE: home, ...settings };
  const runs: Awaited<ReturnType<typeof measureRun>>[] = [];
  for (let run = 0; run < RUN_COUNT; run += 1) runs.push(await measureRun(command, args, env));
  const metricSummaries = (["readyMs", "readyMb", "afterTurnMb"] as const).map((metric) => {
    const values = runs.map((run) => Math.round(run[metric])).sort((left, right) => left - right);
    return `${metric} ${values[Math.floor(RUN_COUNT / 2)]} (${values[0]} to ${values.at(-1)})`;
  });
  console.log(`${name}: ${metricSummaries.join(", ")}`);
  rmSync(home, { recursive: true, force: true });
}

for (const provider of PROVIDER_NAMES) {
  await benchmarkAgent(provider, process.execPath, [bundlePath], {
    MISSIONCTL_AGENT_PROVIDER: provider,
    MISSIONCTL_AGENT_MODEL: "mock-model",
    MISSIONCTL_AGENT_URL: mock.url,
    MISSIONCTL_AGENT_KEY: "made-up",
  });
}

const disabledFeatures = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "PROJECT_CONFIG"];
await benchmarkAgent("OpenCode", openCodePath, ["acp"], {
  ...Object.fromEntries(disabledFeatures.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
  OPENCODE_PURE: "1",
  OPENCODE_SERVER_PASSWORD: randomUUID(),
  npm_config_offline: "true",
  OPENCODE_CONFIG_CONTENT: JSON.stringify({
    share: "disabled",
    model: "mock/m",
    enabled_providers: ["mock"],
    provider: {
      mock: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${mock.url}/v1`, apiKey: "made-up" },
        models: { m: { tool_call: true } },
      },
    },
  }),
});

board.stop();
await mock.stop();
