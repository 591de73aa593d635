/**
 * Serves MCP over HTTP. A run gets the operations that have a `tool` name; any other caller gets the assistant tools.
 */

import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { operationEntries } from "../../contract/index.ts";
import type { HookRegistry } from "../../engine/hooks/hooks.ts";
import { hasToolRole } from "../../engine/runs/roles.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { Store } from "../../storage/store.ts";
import { toDomainError } from "../operations/errors.ts";
import type { OperationCaller, OperationExecutor } from "../operations/operation-executor.ts";
import { createAssistantServer } from "./assistant/assistant-server.ts";
import { getToolSchema } from "./tool-schema.ts";

interface Dependencies {
  runtime: Runtime;
  hooks: HookRegistry;
  store: Store;
  operations: OperationExecutor;
}

function createRunServer(
  { runtime, hooks, store, operations }: Dependencies,
  taskId: string,
  caller: OperationCaller,
): McpServer {
  const { version, logError } = runtime;
  const server = new McpServer({ name: "board", version });
  const task = store.index.get(taskId);
  for (const [name, operation] of operationEntries) {
    if (!operation.tool || !task || !hasToolRole(hooks, task, operation.role)) continue;
    server.registerTool(
      operation.tool,
      { description: operation.summary, inputSchema: getToolSchema(operation.input) },
      async (input) => {
        try {
          const { message } = (await operations.execute(name, input, caller)) as {
            message: string;
          };
          return { content: [{ type: "text", text: message }] };
        } catch (error) {
          return { isError: true, content: [{ type: "text", text: toDomainError(error, logError).message }] };
        }
      },
    );
  }
  return server;
}

export function handleMcpRequest(
  deps: Dependencies,
  request: Request,
  caller: OperationCaller,
): Promise<Response> {
  const { runtime, operations } = deps;
  const { principal } = caller;
  const createServer = () =>
    principal.kind === "run"
      ? createRunServer(deps, principal.driver.scope.id, caller)
      : createAssistantServer({
          version: runtime.version,
          scopes: principal.kind === "token" ? principal.scopes : [],
          call: (name, input) => operations.execute(name, input, caller),
          formatError: (error) => toDomainError(error, runtime.logError).message,
        });
  return createMcpHandler(createServer).fetch(request);
}
