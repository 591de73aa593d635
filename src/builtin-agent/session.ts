import { stat } from "node:fs/promises";
import { isAbsolute } from "node:path";
import type {
  AgentContext,
  ContentBlock,
  McpServer,
  PromptResponse,
} from "@agentclientprotocol/sdk/unstable";
import type { BuiltinAgentConfig } from "./config.ts";
import type { Conversation } from "./conversation.ts";
import { createModelCaller } from "./model.ts";
import { createFileTools } from "./tools/files.ts";
import { connectMcpServers } from "./tools/mcp.ts";
import { createSearchTool } from "./tools/search.ts";
import { createShellTool } from "./tools/shell.ts";
import type { ToolWorkspace } from "./tools/tool.ts";
import { BuiltinAgentTurn, type TurnDependencies } from "./turn.ts";

const MAX_TOOL_OUTPUT_LENGTH = 30_000;

/** An open conversation with its model and tools. Runs at most one turn at a time. */
export class BuiltinAgentSession {
  readonly #setup: TurnDependencies;
  readonly #closeServers: () => Promise<unknown>;
  #running: { turn: BuiltinAgentTurn; result: Promise<PromptResponse> } | undefined;

  private constructor(setup: TurnDependencies, closeServers: () => Promise<unknown>) {
    this.#setup = setup;
    this.#closeServers = closeServers;
  }

  static async open(
    config: BuiltinAgentConfig,
    conversation: Conversation,
    { cwd, mcpServers = [] }: { cwd: string; mcpServers?: McpServer[] },
  ): Promise<BuiltinAgentSession> {
    const cwdStats = await stat(cwd).catch(() => undefined);
    if (!isAbsolute(cwd) || !cwdStats?.isDirectory()) {
      throw new Error(`Cannot work in ${cwd}. Give the absolute path of a folder that exists.`);
    }
    const workspace: ToolWorkspace = {
      cwd,
      environment: config.commandEnvironment,
      // A limit of one character per context token caps a result at about a quarter of the context.
      outputLimit: Math.min(MAX_TOOL_OUTPUT_LENGTH, config.contextSize),
    };
    const callModel = await createModelCaller(config);
    const servers = await connectMcpServers(mcpServers, workspace);
    const tools = [
      ...createFileTools(workspace),
      createSearchTool(workspace),
      createShellTool(workspace),
      ...servers.tools,
    ];
    return new BuiltinAgentSession({ config, conversation, workspace, callModel, tools }, servers.close);
  }

  async prompt(blocks: ContentBlock[], client: AgentContext, signal: AbortSignal): Promise<PromptResponse> {
    if (this.#running)
      throw new Error("This session is already working on a prompt. Wait for it, or cancel it.");
    const turn = new BuiltinAgentTurn(this.#setup, client, signal);
    this.#running = { turn, result: turn.run(blocks) };
    try {
      return await this.#running.result;
    } finally {
      this.#running = undefined;
    }
  }

  cancel(): void {
    this.#running?.turn.cancel();
  }

  async close(): Promise<void> {
    this.cancel();
    await Promise.allSettled([this.#running?.result]);
    await this.#closeServers();
  }
}
