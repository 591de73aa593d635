/** Executes a script's steps for one prompt. File operations, commands and tool calls are not simulated. */
import { exec } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type * as acp from "@agentclientprotocol/sdk/unstable";
import type { ScriptStep } from "./script.ts";

export interface ScriptedSession {
  sessionId: string;
  cwd: string;
  board: acp.McpServerHttp | undefined;
  cost: number;
}

const PERMISSION_OPTIONS: acp.PermissionOption[] = [
  { optionId: "yes", name: "Allow", kind: "allow_once" },
  { optionId: "no", name: "Deny", kind: "reject_once" },
];

export class ScriptPlayer {
  tokens = 0;
  private readonly client: acp.AgentContext;
  private readonly session: ScriptedSession;
  private readonly prompt: acp.ContentBlock[];
  private readonly wordDelayMs: number;
  private readonly signal: AbortSignal;

  constructor(
    client: acp.AgentContext,
    session: ScriptedSession,
    prompt: acp.ContentBlock[],
    wordDelayMs: number,
    signal: AbortSignal,
  ) {
    this.client = client;
    this.session = session;
    this.prompt = prompt;
    this.wordDelayMs = wordDelayMs;
    this.signal = signal;
  }

  get promptText(): string {
    return this.prompt.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
  }

  /** Executes `step`. Returns false if its permission request was denied. */
  async playStep(step: ScriptStep): Promise<boolean> {
    if ("read" in step) return this.readFile(step.read, step.unasked);
    if ("write" in step) return this.writeFile(step.write, step.text, step.unasked);
    if ("run" in step) return this.runCommand(step.run, step.unasked);
    if ("say" in step) await this.streamText("agent_message_chunk", step.say);
    if ("think" in step) await this.streamText("agent_thought_chunk", step.think);
    if ("echo" in step) await this.streamText("agent_message_chunk", this.formatEcho(step.echo));
    if ("pause" in step) await sleep(step.pause, undefined, { signal: this.signal });
    if ("tool" in step) await this.callBoardTool(step.tool, step.input, step.echoes);
    if ("form" in step) await this.requestFormInput(step.form, step.options);
    if ("tokens" in step) await this.reportUsage(step.tokens, step.cost);
    if ("context" in step) await this.simulateModelCall(step.context);
    for (let line = 1; "flood" in step && line <= step.flood; line++) {
      await this.streamText("agent_message_chunk", `line ${line}\n`);
    }
    if ("exit" in step) process.stderr.write(step.stderr, () => process.exit(step.exit));
    return "exit" in step ? new Promise(() => {}) : true;
  }

  private formatEcho(subject: "prompt" | "attachments"): string {
    const kinds = this.prompt.slice(1).map((block) => ("mimeType" in block ? block.mimeType : block.type));
    return subject === "prompt" ? this.promptText : `Attachments: ${kinds.join(", ")}`;
  }

  private sendUpdate(update: acp.SessionUpdate): Promise<void> {
    this.signal.throwIfAborted();
    return this.client.notify("session/update", { sessionId: this.session.sessionId, update });
  }

  private async streamText(
    sessionUpdate: "agent_message_chunk" | "agent_thought_chunk",
    text: string,
  ): Promise<void> {
    for (const chunk of this.wordDelayMs > 0 ? text.split(/(?<=\s)/) : [text]) {
      await this.sendUpdate({ sessionUpdate, content: { type: "text", text: chunk } });
      if (this.wordDelayMs > 0) await sleep(this.wordDelayMs);
    }
  }

  private simulateModelCall(contextTokens: number): Promise<void> {
    this.tokens += contextTokens;
    return this.sendUpdate({ sessionUpdate: "usage_update", used: contextTokens, size: 200_000 });
  }

  private async reportUsage(tokens: number, cost: number | undefined): Promise<void> {
    this.tokens += tokens;
    if (cost === undefined) return;
    this.session.cost += cost;
    await this.sendUpdate({
      sessionUpdate: "usage_update",
      used: tokens,
      size: 200_000,
      cost: { amount: this.session.cost, currency: "USD" },
    });
  }

  private async executeToolCall(
    call: Omit<acp.ToolCall, "toolCallId">,
    skipPermission: boolean | undefined,
    execute: () => string | Promise<string>,
  ) {
    const toolCallId = randomUUID();
    const finish = (status: "completed" | "failed", text: string) =>
      this.sendUpdate({
        sessionUpdate: "tool_call_update",
        toolCallId,
        status,
        content: [{ type: "content", content: { type: "text", text } }],
      });
    await this.sendUpdate({ sessionUpdate: "tool_call", toolCallId, status: "pending", ...call });
    if (!skipPermission) {
      const request: acp.RequestPermissionRequest = {
        sessionId: this.session.sessionId,
        toolCall: { toolCallId },
        options: PERMISSION_OPTIONS,
      };
      const { outcome } = await this.client.request("session/request_permission", request);
      if (outcome.outcome !== "selected" || outcome.optionId !== "yes") {
        await finish("failed", "Denied");
        return false;
      }
    }
    await this.sendUpdate({ sessionUpdate: "tool_call_update", toolCallId, status: "in_progress" });
    await sleep(this.wordDelayMs * 15);
    await Promise.try(execute).then(
      (output) => finish("completed", output),
      (error: Error) => finish("failed", error.message),
    );
    return true;
  }

  private readFile(name: string, skipPermission?: boolean): Promise<boolean> {
    const path = resolve(this.session.cwd, name);
    return this.executeToolCall(
      { kind: "read", title: `Read ${name}`, locations: [{ path }] },
      skipPermission,
      () => readFileSync(path, "utf8"),
    );
  }

  private writeFile(name: string, newText: string, skipPermission?: boolean): Promise<boolean> {
    const path = resolve(this.session.cwd, name);
    const diff = {
      type: "diff" as const,
      path,
      oldText: existsSync(path) ? readFileSync(path, "utf8") : null,
      newText,
    };
    return this.executeToolCall(
      { kind: "edit", title: `Write ${name}`, locations: [{ path }], content: [diff] },
      skipPermission,
      () => {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, newText);
        return "";
      },
    );
  }

  private runCommand(command: string, skipPermission?: boolean): Promise<boolean> {
    const execute = () =>
      new Promise<string>((resolveOutput, reject) => {
        exec(command, { cwd: this.session.cwd, signal: this.signal }, (error, stdout, stderr) =>
          error ? reject(new Error(stdout + stderr || error.message)) : resolveOutput(stdout + stderr),
        );
      });
    return this.executeToolCall(
      { kind: "execute", title: command, rawInput: { command } },
      skipPermission,
      execute,
    );
  }

  private async requestFormInput(message: string, options: string[]): Promise<void> {
    const requestedSchema = {
      type: "object",
      properties: { choice: { type: "string", enum: options } },
    } as const;
    const response = await this.client.request("elicitation/create", {
      mode: "form",
      sessionId: this.session.sessionId,
      message,
      requestedSchema,
    });
    await this.streamText("agent_message_chunk", `The form came back as ${JSON.stringify(response)}`);
  }

  private async callBoardTool(
    name: string,
    input: Record<string, unknown>,
    echoResult = false,
  ): Promise<void> {
    const { board } = this.session;
    if (!board)
      throw new Error("The script calls a board tool, but the session has no MCP server named 'board'.");
    const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
    const headers = Object.fromEntries(board.headers.map((header) => [header.name, header.value]));
    const mcp = new Client({ name: "scripted-agent", version: "1" });
    await mcp.connect(new StreamableHTTPClientTransport(new URL(board.url), { requestInit: { headers } }));
    const result = await mcp.callTool({ name, arguments: input }).finally(() => mcp.close());
    if (result.isError)
      await this.streamText(
        "agent_message_chunk",
        `The tool ${name} failed: ${JSON.stringify(result.content)}`,
      );
    else if (echoResult)
      await this.streamText(
        "agent_message_chunk",
        result.content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n"),
      );
  }
}
