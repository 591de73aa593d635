/** Normalizes ACP tool calls, whose fields vary by agent, to policy actions and transcript lines. */

import type { ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { operationEntries } from "../contract/index.ts";
import type { ToolCall } from "../core/history/transcript.ts";
import type { Action, FileEdit } from "../core/task/action.ts";
import { truncateMiddle } from "../core/text/truncate.ts";
import { unwrapShellScript } from "./shell-script.ts";

/** The merged updates of one tool call. */
export type RawToolCall = ToolCallUpdate & { streamedOutput?: string };

const PATH_INPUT_KEYS = [
  "file_path",
  "filePath",
  "filepath",
  "path",
  "notebook_path",
  "dir_path",
  "absolute_path",
];
export const BOARD_TOOL_NAMES = new Set(
  operationEntries.flatMap(([, { caller, tool }]) => (caller === "run" && tool) || []),
);
const BOARD_TOOL_PATTERN = /^(?:mcp_+)?board[_/.]+(\w+)$/;

const MAX_EDIT_LENGTH = 400_000;

export function mergeToolCall(previous: RawToolCall | undefined, update: ToolCallUpdate): RawToolCall {
  const definedEntries = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
  const merged: RawToolCall = {
    ...previous,
    ...Object.fromEntries(definedEntries),
    toolCallId: update.toolCallId,
  };
  // The title changes during a call. The first title is often the tool name.
  merged.name ??= toNonEmptyString(update._meta?.toolName) ?? update.title;
  // A permission request may repeat only part of the call's earlier input.
  if (previous) merged.rawInput = { ...getToolInput(previous), ...getToolInput(update) };
  if (update.locations?.length === 0) merged.locations = previous?.locations;
  // Several adapters stream output in chunks through `_meta.terminal_output_delta`.
  const outputChunk = (update._meta?.terminal_output_delta as { data?: string } | undefined)?.data ?? "";
  merged.streamedOutput = truncateMiddle((previous?.streamedOutput ?? "") + outputChunk);
  // A result replaces `content`, so keep the earlier diffs, which describe the call's changes.
  const diffs = previous?.content?.filter((item) => item.type === "diff") ?? [];
  const hasDiff = merged.content?.some((item) => item.type === "diff");
  return hasDiff ? merged : { ...merged, content: [...diffs, ...(merged.content ?? [])] };
}

export function getToolInput(call: RawToolCall): Record<string, unknown> {
  return typeof call.rawInput === "object" && call.rawInput !== null ? { ...call.rawInput } : {};
}

function toNonEmptyString(value: unknown): string | null {
  return typeof value === "string" && value !== "" ? value : null;
}

function quoteShellArg(arg: unknown): string {
  return /^[\w@%+=:,./-]+$/.test(String(arg)) ? String(arg) : `'${String(arg).replaceAll("'", "'\\''")}'`;
}

export function formatShellCommand(args: unknown[]): string {
  return args.map(quoteShellArg).join(" ");
}

export function listTextContent(call: RawToolCall): string[] {
  return (call.content ?? []).flatMap((item) =>
    item.type === "content" && item.content.type === "text" ? item.content.text : [],
  );
}

function findCommand(call: RawToolCall): string | null {
  const { command } = getToolInput(call);
  const commandLine = Array.isArray(command) ? formatShellCommand(command) : toNonEmptyString(command);
  return commandLine && unwrapShellScript(commandLine);
}

function listEdits(call: RawToolCall): FileEdit[] {
  return (call.content ?? []).flatMap((item) =>
    item.type === "diff" ? { path: item.path, oldText: item.oldText ?? null, newText: item.newText } : [],
  );
}

/** Returns every path in `call`, so that the policy can apply its strictest decision. */
function listPaths(call: RawToolCall): string[] {
  const input = getToolInput(call);
  const inputPaths = PATH_INPUT_KEYS.flatMap((key) => toNonEmptyString(input[key]) ?? []);
  const locationPaths = (call.locations ?? []).map((location) => location.path);
  return [...new Set([...locationPaths, ...inputPaths, ...listEdits(call).map((edit) => edit.path)])];
}

function listSearchPaths(call: RawToolCall): string[] {
  const input = getToolInput(call);
  const isGlob = /glob|find/i.test(call.name ?? "");
  const globs = [input.glob, input.include, isGlob && input.pattern].flatMap(
    (glob) => toNonEmptyString(glob) ?? [],
  );
  const paths = [...listPaths(call), ...globs.filter((glob) => /(^|[{,])[/~]|\.\./.test(glob))];
  return paths.length > 0 || Object.keys(input).length === 0 ? paths : ["."];
}

export function toPolicyAction(call: RawToolCall): Action | "board" {
  const input = getToolInput(call);
  const command = findCommand(call);
  switch (call.kind) {
    case "read":
      return { kind: "read", paths: listPaths(call) };
    case "search":
      return { kind: "read", paths: listSearchPaths(call) };
    case "edit":
    case "delete":
    case "move":
      return { kind: "edit", paths: listPaths(call), edits: listEdits(call) };
    case "fetch":
      return {
        kind: "fetch",
        target: toNonEmptyString(input.url) ?? toNonEmptyString(input.query) ?? call.title ?? "",
      };
    case "execute":
      if (command)
        return {
          kind: "execute",
          command,
          cwd:
            toNonEmptyString(input.workdir) ??
            toNonEmptyString(input.directory) ??
            toNonEmptyString(input.cwd),
        };
      break;
    default:
      if (BOARD_TOOL_NAMES.has(BOARD_TOOL_PATTERN.exec(call.name ?? "")?.[1] ?? "")) return "board";
  }
  const detail = Object.keys(input).length > 0 ? JSON.stringify(input, null, 2) : "";
  return { kind: "other", title: call.title ?? call.name ?? "a tool", detail };
}

export function toTranscriptLine(call: RawToolCall, action: Action): ToolCall {
  const output =
    listTextContent(call).join("\n") || call.streamedOutput || (toNonEmptyString(call.rawOutput) ?? "");
  return {
    type: "tool",
    id: call.toolCallId,
    kind: call.kind ?? "other",
    title: call.title ?? call.name ?? "Tool call",
    status: call.status ?? "pending",
    command: action.kind === "execute" ? action.command : findCommand(call),
    paths: listPaths(call),
    edits: listEdits(call).filter(
      (edit) => edit.newText.length + (edit.oldText?.length ?? 0) <= MAX_EDIT_LENGTH,
    ),
    // Some agents wrap command output in a Markdown code fence.
    output: truncateMiddle(output.replace(/^(`{3,})\w*\n([\s\S]*?)\n?\1\s*$/, "$2")),
  };
}
