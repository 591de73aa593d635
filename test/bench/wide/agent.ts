/**
 * A dependency-free ACP agent for the benchmark. On each prompt, the agent posts its `board` MCP server config to
 * `listenerUrl` and waits to be cancelled. If the prompt contains "Print without pause", the agent emits 1,000 numbered
 * updates per second.
 */
import { createInterface } from "node:readline";

const [listenerUrl] = process.argv.slice(2);
const sendMessage = (message: object) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const postReport = (payload: object) => fetch(listenerUrl, { method: "POST", body: JSON.stringify(payload) });

let boardMcpServer: object;
let endTurn = () => {};

/**
 * Every tenth update is a tool call. The server coalesces text chunks but not tool calls, so tool calls cost the most.
 */
function createUpdate(number: number) {
  const text = `line ${number}\n`;
  if (number % 10 > 0) return { sessionUpdate: "agent_message_chunk", content: { type: "text", text } };
  return {
    sessionUpdate: "tool_call",
    toolCallId: `${number}`,
    title: text,
    kind: "think",
    status: "completed",
  };
}

function startTurn(id: number, prompt: string): void {
  const [startTime, shouldPrint] = [performance.now(), prompt.includes("Print without pause")];
  let printedCount = 0;
  const timer = setInterval(
    () => {
      while (shouldPrint && printedCount < performance.now() - startTime)
        sendMessage({
          method: "session/update",
          params: { sessionId: "only", update: createUpdate(++printedCount) },
        });
    },
    shouldPrint ? 5 : 60_000,
  );
  endTurn = () => {
    clearInterval(timer);
    sendMessage({ id, result: { stopReason: "cancelled" } });
  };
  void postReport({ board: boardMcpServer });
}

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (method === "initialize")
    sendMessage({
      id,
      result: { protocolVersion: 1, agentCapabilities: { mcpCapabilities: { http: true } } },
    });
  if (method === "session/new") {
    boardMcpServer = params.mcpServers.find(({ name }) => name === "board");
    sendMessage({ id, result: { sessionId: "only" } });
  }
  if (method === "session/prompt") startTurn(id, JSON.stringify(params.prompt));
  if (method === "session/cancel") endTurn();
}
process.exit();
