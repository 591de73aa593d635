/**
 * Forwards a remote agent's board tool calls to the server's MCP endpoint. The run's token is never sent to the worker.
 */
import { parseJsonLine } from "../../storage/files/json-lines.ts";
import type { RunSpec } from "../runner.ts";
import type { JobLease } from "./lease.ts";
import type { BoardCallResponse, WorkerMessage } from "./protocol.ts";

const INTERRUPTED_CALL_MESSAGE =
  "The board restarted during this call, which may or may not have been carried out. Look whether it was before you make it again.";

export async function forwardBoardCall(
  { board }: RunSpec,
  lease: JobLease,
  { number: callNumber, headers, body }: WorkerMessage<"tool">,
): Promise<BoardCallResponse> {
  if (!board) throw new Error("This run has no tools.");
  const { id, method } = (parseJsonLine(body) ?? {}) as { id?: unknown; method?: unknown };
  // A worker resends unanswered calls, but a non-idempotent tool, such as adding a task, must not run twice.
  if (method === "tools/call" && !lease.beginToolCall(callNumber)) {
    const result = { isError: true, content: [{ type: "text", text: INTERRUPTED_CALL_MESSAGE }] };
    return { status: 200, type: "application/json", body: JSON.stringify({ jsonrpc: "2.0", id, result }) };
  }
  const forwardedHeaders = Object.entries(headers).filter(([name]) =>
    /^(accept|content-type|mcp-)/.test(name),
  );
  const response = await fetch(board.url, {
    method: "POST",
    headers: [...forwardedHeaders, ["authorization", `Bearer ${board.token}`]],
    body,
  });
  return { status: response.status, type: response.headers.get("content-type"), body: await response.text() };
}
