import { agent, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk/unstable";
import manifest from "../../package.json" with { type: "json" };
import { readConfig } from "./config.ts";
import { Conversation } from "./conversation.ts";
import { toAcpError } from "./model-errors.ts";
import { BuiltinAgentSession } from "./session.ts";

const AGENT_NAME = "missionctl-builtin";

/**
 * Creates the ACP request handlers. Settings are read when a session opens, so that an invalid setting causes a request
 * error that the client can display, not a crash at start-up.
 */
export function createBuiltinAgent(environment: NodeJS.ProcessEnv) {
  const sessions = new Map<string, BuiltinAgentSession>();

  const app = agent({ name: AGENT_NAME })
    .onRequest("initialize", () => ({
      protocolVersion: PROTOCOL_VERSION,
      agentInfo: { name: AGENT_NAME, title: "Built-in agent", version: manifest.version },
      agentCapabilities: {
        promptCapabilities: { image: true, embeddedContext: true },
        mcpCapabilities: { http: true },
        sessionCapabilities: { resume: {} },
      },
    }))
    .onRequest("session/new", ({ params }) =>
      withAcpErrors(async () => {
        const config = readConfig(environment);
        const conversation = await Conversation.create(config.stateDirectory);
        sessions.set(conversation.id, await BuiltinAgentSession.open(config, conversation, params));
        return { sessionId: conversation.id };
      }),
    )
    .onRequest("session/resume", ({ params }) =>
      withAcpErrors(async () => {
        const config = readConfig(environment);
        await sessions.get(params.sessionId)?.close();
        sessions.delete(params.sessionId);
        const conversation = await Conversation.load(config.stateDirectory, params.sessionId);
        sessions.set(conversation.id, await BuiltinAgentSession.open(config, conversation, params));
        return {};
      }),
    )
    .onRequest("session/prompt", ({ params, client, signal }) =>
      withAcpErrors(async () => {
        const session = sessions.get(params.sessionId);
        if (!session) throw RequestError.sessionNotFound(params.sessionId);
        return session.prompt(params.prompt, client, signal);
      }),
    )
    .onNotification("session/cancel", ({ params }) => sessions.get(params.sessionId)?.cancel());

  return {
    app,
    closeSessions: () => Promise.allSettled([...sessions.values()].map((session) => session.close())),
  };
}

/** Converts a rejection to a `RequestError`. The SDK would report any other error only as "Internal error". */
function withAcpErrors<Result>(operation: () => Promise<Result>): Promise<Result> {
  return operation().catch((error) => Promise.reject(toAcpError(error)));
}
