import { aborted } from "node:util";
import type { AgentContext, PermissionOption, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";

// There is no "always" option: the client stores permission rules, where the user can view and remove them.
const PERMISSION_OPTIONS: PermissionOption[] = [
  { optionId: "allow", name: "Allow", kind: "allow_once" },
  { optionId: "reject", name: "Deny", kind: "reject_once" },
];

type PermissionResult = { kind: "allowed" } | { kind: "cancelled" } | { kind: "denied"; message: string };

export async function requestPermission(
  client: AgentContext,
  sessionId: string,
  toolCall: ToolCallUpdate,
  signal: AbortSignal,
): Promise<PermissionResult> {
  signal.throwIfAborted();
  const request = client.request("session/request_permission", {
    sessionId,
    toolCall,
    options: PERMISSION_OPTIONS,
  });
  // A client should respond to pending requests when it cancels, but cancellation must not depend on that response.
  const response = await Promise.race([request, aborted(signal, request)]);
  if (response?.outcome.outcome !== "selected") return { kind: "cancelled" };
  if (response.outcome.optionId === "allow") return { kind: "allowed" };
  return { kind: "denied", message: "This call was denied, so it did not run." };
}
