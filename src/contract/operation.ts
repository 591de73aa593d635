import type { z } from "zod";

/**
 * `owner` authenticates with the home's token, `run` is an agent that authenticates with its run's token, and `anyone`
 * needs no token.
 */
export type CallerKind = "owner" | "run" | "anyone";

/** A `lead` delegates tasks, a `member` is part of a mission, and a `reader` has a knowledge set. */
export type RunRole = "lead" | "member" | "planner" | "reader";

export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  summary: string;
  /**
   * Method and path, relative to `/api/v1`. Each `{name}` is filled from the input; the remaining fields go in the
   * query string of a GET, or otherwise in the body.
   */
  route: `${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /${string}`;
  input: Input;
  output: Output;
  /** The caller that may invoke the operation. Defaults to `owner`. */
  caller?: CallerKind;
  /** The operation's name as an MCP tool of a run. */
  tool?: string;
  /** Restricts the tool to runs that have this role. */
  role?: RunRole;
  /** Input fields that the CLI takes as positional arguments, in order. All other fields become flags. */
  args?: (keyof Input["shape"] & string)[];
  /**
   * Returns the prompt that the user must confirm before a client sends `input`, or null if no confirmation is needed.
   */
  confirm?(input: z.input<Input>): string | null;
}

export function defineOperation<Input extends z.ZodObject, Output extends z.ZodType>(
  definition: Operation<Input, Output>,
): Operation<Input, Output> {
  return definition;
}
