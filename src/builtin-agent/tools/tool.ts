import type { ToolCall } from "@agentclientprotocol/sdk/unstable";
import type { JSONSchema7 } from "ai";
import { z } from "zod";

export interface ToolWorkspace {
  cwd: string;
  environment: NodeJS.ProcessEnv;
  /** The maximum length of one tool result, in characters. */
  outputLimit: number;
}

/** A tool call that has had no side effects yet, so that the client can display it in a permission request. */
export interface PreparedToolCall {
  display: Pick<ToolCall, "title" | "kind" | "locations" | "content" | "rawInput">;
  /** Resolves to the result text for the model. A rejection's message is sent to the model as a failed result. */
  run(signal: AbortSignal): Promise<string>;
}

export interface AgentTool {
  name: string;
  description: string;
  inputSchema: JSONSchema7;
  needsPermission: boolean;
  prepare(input: unknown): Promise<PreparedToolCall>;
}

export function defineTool<Input>(definition: {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  prepare(input: Input): PreparedToolCall | Promise<PreparedToolCall>;
}): AgentTool {
  return {
    name: definition.name,
    description: definition.description,
    inputSchema: z.toJSONSchema(definition.input, { target: "draft-7", io: "input" }) as JSONSchema7,
    needsPermission: true,
    async prepare(input) {
      const parsed = definition.input.safeParse(input);
      if (parsed.error)
        throw new Error(`Invalid input for ${definition.name}:\n${z.prettifyError(parsed.error)}`);
      return definition.prepare(parsed.data);
    },
  };
}
