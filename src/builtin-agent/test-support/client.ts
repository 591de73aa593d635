import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk/unstable";
import { afterAll } from "vitest";
import { startMockModel } from "./mock-model.ts";

export const TEST_API_KEY = "made-up-key-123";

const temporaryRoot = realpathSync(mkdtempSync(join(tmpdir(), "builtin-agent-")));
const cleanups: (() => unknown)[] = [];
afterAll(async () => {
  await Promise.all(cleanups.map((cleanup) => cleanup()));
  rmSync(temporaryRoot, { recursive: true, force: true });
});

export function createTempDirectory(files: Record<string, string | Buffer> = {}): string {
  const directory = mkdtempSync(join(temporaryRoot, "folder-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

export function createPermissionResponder(kind: acp.PermissionOptionKind) {
  return ({ options }: acp.RequestPermissionRequest): acp.RequestPermissionResponse => ({
    outcome: {
      outcome: "selected",
      optionId: options.find((option) => option.kind === kind)?.optionId ?? "",
    },
  });
}

type PermissionResponder = (
  request: acp.RequestPermissionRequest,
) => acp.MaybePromise<acp.RequestPermissionResponse>;
type RecordedSession = {
  updates: acp.SessionUpdate[];
  asked: acp.ToolCallUpdate[];
  answer: PermissionResponder;
};
type SessionOptions = { cwd?: string; mcpServers?: acp.McpServer[]; resume?: string };

/** Spawns the built-in agent with its own mock model. Only PATH is inherited from this process's environment. */
export async function startTestAgent(provider: string, settings: NodeJS.ProcessEnv = {}) {
  const model = await startMockModel();
  const env = {
    PATH: process.env.PATH,
    HOME: createTempDirectory(),
    // All test runs share the compile cache, since type stripping and compilation dominate start-up from source.
    NODE_COMPILE_CACHE: join(import.meta.dirname, "../../../node_modules/.cache/builtin-agent"),
    MISSIONCTL_AGENT_PROVIDER: provider,
    MISSIONCTL_AGENT_MODEL: "mock-model",
    MISSIONCTL_AGENT_URL: model.url,
    MISSIONCTL_AGENT_KEY: TEST_API_KEY,
    MISSIONCTL_AGENT_STATE: createTempDirectory(),
    ...settings,
  };
  const child = spawn(process.execPath, [join(import.meta.dirname, "../main.ts")], { env });
  child.stderr.resume();
  const exited = once(child, "exit");
  cleanups.push(() => {
    child.stdin.end();
    return exited.then(model.stop);
  });

  const sessions = new Map<string, RecordedSession>();
  const { agent } = acp
    .client({ name: "test" })
    .onNotification("session/update", ({ params }) => {
      sessions.get(params.sessionId)?.updates.push(params.update);
    })
    .onRequest("session/request_permission", ({ params }) => {
      const recordedSession = sessions.get(params.sessionId) as RecordedSession;
      recordedSession.asked.push(params.toolCall);
      return recordedSession.answer(params);
    })
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  await agent.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION });

  async function open({ cwd = createTempDirectory(), mcpServers = [], resume }: SessionOptions = {}) {
    const sessionId = resume ?? (await agent.request("session/new", { cwd, mcpServers })).sessionId;
    if (resume) await agent.request("session/resume", { sessionId, cwd, mcpServers });
    const updates: acp.SessionUpdate[] = [];
    const session = {
      sessionId,
      cwd,
      updates,
      asked: [],
      answer: createPermissionResponder("allow_once") as PermissionResponder,
      prompt: (text: string, ...attachments: acp.ContentBlock[]) =>
        agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }, ...attachments] }),
      cancel: () => agent.notify("session/cancel", { sessionId }),
      ofKind: (kind: string) => updates.filter((update) => update.sessionUpdate === kind),
      streamed: (kind = "agent_message_chunk") =>
        (session.ofKind(kind) as { content: acp.TextContent }[]).map(({ content }) => content.text).join(""),
    };
    sessions.set(sessionId, session);
    return session;
  }

  return { model, child, exited, state: env.MISSIONCTL_AGENT_STATE, open };
}

export type TestAgent = Awaited<ReturnType<typeof startTestAgent>>;
