import { z } from "zod";

/** If `unasked` is true, the step skips the permission request, as some real agents do. */
const unaskedSchema = z.boolean().optional();

const stepSchema = z.union([
  z.strictObject({ say: z.string() }),
  z.strictObject({ think: z.string() }),
  z.strictObject({ read: z.string(), unasked: unaskedSchema }),
  z.strictObject({ write: z.string(), text: z.string(), unasked: unaskedSchema }),
  z.strictObject({ run: z.string(), unasked: unaskedSchema }),
  /** Calls the board's MCP tool named `tool`. If `echoes` is true, outputs the result as a message. */
  z.strictObject({
    tool: z.string(),
    input: z.record(z.string(), z.unknown()).default({}),
    echoes: z.boolean().optional(),
  }),
  /** Sends an ACP elicitation form and outputs the response as a message. */
  z.strictObject({ form: z.string(), options: z.array(z.string()) }),
  /** Outputs the prompt's text or its attachment types as a message. */
  z.strictObject({ echo: z.enum(["prompt", "attachments"]) }),
  z.strictObject({ pause: z.number() }),
  /** Outputs `flood` numbered lines in a loop. */
  z.strictObject({ flood: z.number() }),
  z.strictObject({ tokens: z.number(), cost: z.number().optional() }),
  /**
   * Simulates a model call: the `context` size is reported immediately, and its tokens are reported when the turn ends.
   */
  z.strictObject({ context: z.number() }),
  z.strictObject({ exit: z.number(), stderr: z.string().default("") }),
]);
export type ScriptStep = z.infer<typeof stepSchema>;

/** For each prompt, the agent executes the first scene whose `when` pattern matches. A denied step ends the scene. */
export const agentScriptSchema = z.strictObject({
  scenes: z.array(z.strictObject({ when: z.string().default(""), steps: z.array(stepSchema) })),
  /** Delay between words in milliseconds, so that the user can watch the output stream. */
  pace: z.number().default(0),
  resumes: z.boolean().default(true),
  /** The model name that the agent reports. */
  model: z.string().optional(),
});
export type AgentScript = z.input<typeof agentScriptSchema>;
