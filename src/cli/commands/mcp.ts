/**
 * `missionctl mcp`: serves the assistant's tools over stdio. Each call reconnects, so the command survives a server
 * restart.
 */
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { TOKEN_SCOPES } from "../../contract/scopes.ts";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import { createAssistantServer, type OperationInvoker } from "../../server/mcp/assistant/assistant-server.ts";
import { connectToServer } from "../client/connection.ts";
import { PACKAGE_VERSION } from "../client/package.ts";
import { applyWorkingDirectory } from "../input/working-directory.ts";
import type { CliInvocation } from "../output/invocation.ts";

export function serveMcp({ home }: CliInvocation): void {
  const call: OperationInvoker = async (name, toolInput, signal) => {
    // With the source "mcp", the server restricts even the owner token to the assistant's scopes.
    const client = await connectToServer(home, "mcp");
    const input: Record<string, unknown> = { ...toolInput };
    await applyWorkingDirectory(client, name, input);
    return client.call(name, input, signal);
  };
  serveStdio(() =>
    createAssistantServer({
      version: PACKAGE_VERSION,
      scopes: TOKEN_SCOPES,
      call,
      formatError: getErrorMessage,
    }),
  );
}
