/** Converts an agent's user-configured connectors to ACP MCP server definitions. */
import type { McpServer } from "@agentclientprotocol/sdk/unstable";
import { findOnPath } from "../sandbox/environment.ts";
import type { ConnectorConfig } from "../storage/formats/agent-profile.ts";
import { AgentFailure } from "./agent-process.ts";

/** `secrets` holds HTTP headers for a URL connector, or environment variables for a command connector. */
export type AgentConnector = ConnectorConfig & { secrets: Record<string, string> };

export function toMcpServer({ name, url, command = [], secrets }: AgentConnector): McpServer {
  const pairs = Object.entries(secrets).map(([key, value]) => ({ name: key, value }));
  if (url) return { type: "http", name, url, headers: pairs };
  const [program = "", ...args] = command;
  const path = findOnPath(program);
  if (path) return { name, command: path, args, env: pairs };
  const message = `The connector ${name} cannot start, as ${program} was not found. Install it or mend the connector, then retry.`;
  throw new AgentFailure(message, "", false);
}

/** Returns each secret both with and without its scheme prefix, since a token may be printed without `Bearer`. */
export function listConnectorSecrets(connector: AgentConnector): string[] {
  return Object.values(connector.secrets).flatMap((value) => [value, value.replace(/^\w+ /, "")]);
}
