/** Clients for the server's three transports: HTTP, CLI and MCP. Each client records the duration of its calls. */
import { Client as McpClient, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import {
  contract,
  type OperationInput,
  type OperationName,
  type OperationOutput,
} from "../../../src/contract/index.ts";
import type { Operation } from "../../../src/contract/operation.ts";
import type { BenchmarkEnvironment } from "./benchmark-environment.ts";

/** `variant` distinguishes the samples of an operation that is timed with several inputs. */
export type TimedCall = <Name extends OperationName>(
  name: Name,
  input: OperationInput<Name>,
  variant?: string,
) => Promise<OperationOutput<Name>>;

const formatSampleLabel = (transport: string, name: string, variant?: string) =>
  `${transport} ${name}${variant ? ` (${variant})` : ""}`;

export function createHttpCaller({ board, stopwatch }: BenchmarkEnvironment): TimedCall {
  return (name, input, variant) =>
    stopwatch.measureCall(formatSampleLabel("HTTP", name, variant), () => board.call(name, input));
}

function buildCliArgs(name: OperationName, input: object): string[] {
  const { args = [] } = contract[name] as Operation;
  const toArgValues = (value: unknown): string[] =>
    typeof value === "object" && !Array.isArray(value)
      ? Object.entries(value).map((pair) => pair.join("="))
      : [value ?? []].flat().map(String);
  const flags = Object.entries(input).flatMap(([field, value]) => {
    const flag = `--${field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (args.includes(field) || field === "confirm") return [];
    return value === true ? flag : toArgValues(value).flatMap((argValue) => [flag, argValue]);
  });
  return [...name.split("."), ...args.flatMap((field) => toArgValues(input[field])), ...flags, "--yes"];
}

/** Read-only commands run without `--json`, to include text formatting in the timing, and resolve with null. */
export function createCliCaller({ board, stopwatch }: BenchmarkEnvironment): TimedCall {
  return (name, input, variant) =>
    stopwatch.measureCall(formatSampleLabel("CLI", name, variant), async () => {
      const isRead = contract[name].route.startsWith("GET");
      const { code, stdout, stderr } = await board.runCli(
        ...buildCliArgs(name, input),
        ...(isRead ? [] : ["--json"]),
      );
      // A command that reports problems in the home, such as `doctor`, exits non-zero but still prints its result.
      if (code !== 0 && !stdout) throw new Error(stderr);
      return isRead ? null : JSON.parse(stdout);
    });
}

interface McpServerConfig {
  url: string;
  headers: { name: string; value: string }[];
}

/** Connects to `server` and passes `action` a function that calls a tool and resolves with the tool's text. */
export async function withMcpClient(
  { stopwatch }: BenchmarkEnvironment,
  caller: "assistant" | "agent",
  server: McpServerConfig,
  action: (callTool: (tool: string, input?: object) => Promise<string>) => Promise<unknown>,
): Promise<void> {
  const headers = Object.fromEntries(server.headers.map(({ name, value }) => [name, value]));
  const client = new McpClient({ name: "benchmark", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers } }));
  await action((name, input = {}) =>
    stopwatch.measureCall(formatSampleLabel("MCP", name, caller), async () => {
      const { isError, content } = await client.callTool({ name, arguments: { ...input } });
      if (isError) throw new Error(content[0].text);
      return content[0].text;
    }),
  ).finally(() => client.close());
}
