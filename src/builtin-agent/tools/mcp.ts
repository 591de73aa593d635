import { hash } from "node:crypto";
import type { McpServer } from "@agentclientprotocol/sdk/unstable";
import type { CallToolResult, Client, Tool as McpTool, Transport } from "@modelcontextprotocol/client";
import type { JSONSchema7 } from "ai";
import { z } from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import { truncateMiddle } from "../../core/text/truncate.ts";
import { MINUTE_MS } from "../../core/time/durations.ts";
import type { AgentTool, ToolWorkspace } from "./tool.ts";

/** Mission Control's MCP server, which enforces the run's permission level itself. */
const TRUSTED_SERVER_NAME = "board";
const CALL_TIMEOUT_MS = 30 * MINUTE_MS;

const argumentsSchema = z.record(z.string(), z.unknown());

export async function connectMcpServers(servers: McpServer[], workspace: ToolWorkspace) {
  const clients: Client[] = [];
  const tools: AgentTool[] = [];
  const close = () => Promise.allSettled(clients.map((client) => client.close()));
  for (const server of servers) {
    try {
      const { Client } = await import("@modelcontextprotocol/client");
      const client = new Client({ name: "missionctl-builtin", version: manifest.version });
      clients.push(client);
      await client.connect(await openTransport(server, workspace));
      const toolList = await client.listTools();
      tools.push(...toolList.tools.map((tool) => wrapMcpTool(server.name, client, tool, workspace)));
    } catch (error) {
      await close();
      throw new Error(
        `Cannot use the MCP server "${server.name}" (${getErrorMessage(error)}). Check its address or command.`,
      );
    }
  }
  return { tools, close };
}

async function openTransport(server: McpServer, { cwd }: ToolWorkspace): Promise<Transport> {
  if ("command" in server) {
    const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
    return new StdioClientTransport({
      command: server.command,
      args: server.args,
      env: toRecord(server.env),
      cwd,
    });
  }
  if (server.type !== "http") throw new Error(`only http and stdio are supported, not ${server.type}`);
  const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
  return new StreamableHTTPClientTransport(new URL(server.url), {
    requestInit: { headers: toRecord(server.headers) },
  });
}

function toRecord(pairs: { name: string; value: string }[]): Record<string, string> {
  return Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
}

function wrapMcpTool(
  server: string,
  client: Client,
  tool: McpTool,
  { outputLimit }: ToolWorkspace,
): AgentTool {
  return {
    name: sanitizeToolName(`mcp__${server}__${tool.name}`),
    description: tool.description ?? tool.name,
    inputSchema: tool.inputSchema as JSONSchema7,
    needsPermission: server !== TRUSTED_SERVER_NAME,
    async prepare(input) {
      const request = { name: tool.name, arguments: argumentsSchema.parse(input) };
      return {
        display: { kind: "other", title: `${server}: ${tool.name}`, rawInput: input },
        async run(signal) {
          const result = await client.callTool(request, { signal, timeout: CALL_TIMEOUT_MS });
          const text = truncateMiddle(formatToolResult(result), outputLimit);
          if (result.isError) throw new Error(text || "The tool failed and gave no reason.");
          return text;
        },
      };
    },
  };
}

/**
 * Providers accept at most 64 letters, digits, underscores and hyphens. The hash suffix keeps sanitized names unique.
 */
function sanitizeToolName(name: string): string {
  if (/^[\w-]{1,64}$/.test(name)) return name;
  return `${name.replaceAll(/[^\w-]/g, "_").slice(0, 55)}_${hash("sha256", name).slice(0, 8)}`;
}

function formatToolResult({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return part.uri;
    if (part.type === "resource" && "text" in part.resource) return part.resource.text;
    return `[${part.type} content, not shown]`;
  });
  return parts.join("\n") || (JSON.stringify(structuredContent) ?? "");
}
