import { randomUUID } from "node:crypto";
import type { SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import type { ToolCallPart } from "ai";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import type { ToolResult } from "../conversation.ts";
import type { AgentTool, PreparedToolCall } from "./tool.ts";

export interface ToolCallContext {
  signal: AbortSignal;
  sendUpdate(update: SessionUpdate): Promise<void>;
  /** Rejects if permission is denied or the turn is cancelled while the request is pending. */
  requirePermission(toolCall: ToolCallUpdate): Promise<void>;
}

/**
 * Reports `call` to the client, requests permission and runs the tool. A denial or tool error is returned as a failed
 * result.
 */
export async function executeToolCall(
  call: ToolCallPart,
  tools: AgentTool[],
  context: ToolCallContext,
): Promise<ToolResult> {
  const { display, run, needsPermission } = await prepareToolCall(call, tools);
  // Generate a new ID, since local models reuse tool call IDs.
  const toolCallId = randomUUID();
  const toolCall = { toolCallId, name: call.toolName, status: "pending", ...display } as const;
  await context.sendUpdate({ sessionUpdate: "tool_call", ...toolCall });

  let result: ToolResult;
  try {
    if (needsPermission) await context.requirePermission(toolCall);
    await context.sendUpdate({ sessionUpdate: "tool_call_update", toolCallId, status: "in_progress" });
    context.signal.throwIfAborted();
    result = { text: (await run(context.signal)) || "(no output)", failed: false };
  } catch (error) {
    result = { text: error === context.signal.reason ? "Cancelled." : getErrorMessage(error), failed: true };
  }

  // New `content` replaces the old, so a successful edit sends none and keeps its diff.
  const keepsDiff = display.content && !result.failed;
  await context.sendUpdate({
    sessionUpdate: "tool_call_update",
    toolCallId,
    status: result.failed ? "failed" : "completed",
    content: keepsDiff ? undefined : [{ type: "content", content: { type: "text", text: result.text } }],
  });
  return result;
}

async function prepareToolCall(
  call: ToolCallPart,
  tools: AgentTool[],
): Promise<PreparedToolCall & { needsPermission: boolean }> {
  try {
    const tool = tools.find(({ name }) => name === call.toolName);
    if (!tool)
      throw new Error(
        `There is no tool "${call.toolName}". Use ${tools.map(({ name }) => name).join(", ")}.`,
      );
    return { ...(await tool.prepare(call.input)), needsPermission: tool.needsPermission };
  } catch (error) {
    const display = { title: call.toolName, kind: "other", rawInput: call.input } as const;
    return { display, run: () => Promise.reject(error), needsPermission: false };
  }
}
