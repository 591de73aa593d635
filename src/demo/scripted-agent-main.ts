/** An ACP agent that executes a script instead of calling a model. Used by the demo and the tests. */
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk/unstable";
import { DEMO_SCRIPT } from "./demo-script.ts";
import { agentScriptSchema } from "./scripted-agent/script.ts";
import { type ScriptedSession, ScriptPlayer } from "./scripted-agent/script-player.ts";

const [scriptFile] = process.argv.slice(2);
const script = agentScriptSchema.parse(
  scriptFile ? JSON.parse(readFileSync(scriptFile, "utf8")) : DEMO_SCRIPT,
);
const sessions = new Map<string, ScriptedSession>();
let turnController = new AbortController();

function openSession(
  sessionId: string,
  { cwd, mcpServers = [] }: { cwd: string; mcpServers?: acp.McpServer[] },
) {
  const boardServer = mcpServers.find((server) => server.name === "board");
  sessions.set(sessionId, {
    sessionId,
    cwd,
    board: boardServer && "url" in boardServer ? boardServer : undefined,
    cost: 0,
  });
  return { sessionId };
}

async function playScene(
  client: acp.AgentContext,
  { sessionId, prompt }: acp.PromptRequest,
): Promise<acp.PromptResponse> {
  const session = sessions.get(sessionId);
  if (!session) throw acp.RequestError.invalidParams({ sessionId });
  turnController = new AbortController();
  const { signal } = turnController;
  const player = new ScriptPlayer(client, session, prompt, script.pace, signal);
  const scene = script.scenes.find(({ when }) => new RegExp(when, "is").test(player.promptText));
  try {
    for (const step of scene?.steps ?? []) if (!(await player.playStep(step))) break;
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  const usage = { usage: { totalTokens: player.tokens } };
  return { stopReason: signal.aborted ? "cancelled" : "end_turn", ...usage };
}

const connection = acp
  .agent({ name: "scripted-agent" })
  .onRequest("initialize", () => ({
    protocolVersion: acp.PROTOCOL_VERSION,
    agentCapabilities: {
      mcpCapabilities: { http: true },
      promptCapabilities: { image: true, embeddedContext: true },
      sessionCapabilities: script.resumes ? { resume: {} } : {},
    },
  }))
  .onRequest("session/new", ({ params }) => ({
    ...openSession(randomUUID(), params),
    ...(script.model && {
      configOptions: [
        {
          id: "model",
          name: "Model",
          type: "select",
          currentValue: script.model,
          options: [{ value: script.model, name: script.model }],
        },
      ],
    }),
  }))
  .onRequest("session/resume", ({ params }) => {
    openSession(params.sessionId, params);
    return {};
  })
  .onRequest("session/prompt", ({ client, params }) => playScene(client, params))
  .onNotification("session/cancel", () => turnController.abort())
  .connect(
    acp.ndJsonStream(
      Writable.toWeb(process.stdout),
      Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>,
    ),
  );

void connection.closed.then(() => process.exit(0));
