/** Calls an operation for a CLI command, with confirmation prompts and progress output. */

import type { ApiClient } from "../../contract/client.ts";
import type { OperationInput, OperationName, OperationOutput } from "../../contract/index.ts";
import type { Operation } from "../../contract/operation.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { connectToServer } from "../client/connection.ts";
import { getOperationDescriptor } from "../client/operation-descriptors.ts";
import { applyWorkingDirectory } from "../input/working-directory.ts";
import {
  type CliInvocation,
  printResult,
  promptForConfirmation,
  sanitizeTerminalText,
} from "../output/invocation.ts";
import { printOperationOutput } from "../output/print-output.ts";
import { withProgress } from "../output/progress.ts";

type Typed = Record<string, unknown>;

async function findConfirmationPrompt(name: OperationName, input: Typed): Promise<string | null | undefined> {
  const { confirms } = getOperationDescriptor(name);
  if (confirms === "none" || (confirms === "full-access" && input.permission !== "full")) return null;
  const { contract } = await import("../../contract/index.ts");
  return (contract[name] as Operation).confirm?.(input);
}

export async function callOperation<Name extends OperationName>(
  invocation: CliInvocation,
  name: Name,
  input: Typed,
): Promise<{ client: ApiClient; output: OperationOutput<Name> }> {
  const question = await findConfirmationPrompt(name, input);
  if (question) await promptForConfirmation(invocation, question);
  const client = await connectToServer(invocation.home);
  await applyWorkingDirectory(client, name, input);
  const callWithProgress = (callInput: Typed) =>
    withProgress(client, name, callInput, () => client.call(name, callInput as OperationInput<Name>));
  const output = await callWithProgress(input).catch(async (error) => {
    if (!(error instanceof DomainError && error.code === "needs_confirmation")) throw error;
    await promptForConfirmation(invocation, error.message);
    return callWithProgress({ ...input, confirm: true });
  });
  return { client, output };
}

/**
 * Calls the operation once per ID and, like the board's bulk actions, continues after a `DomainError`. JSON output
 * lists the successful results.
 */
async function runBulkOperation(invocation: CliInvocation, name: OperationName, input: Typed, ids: string[]) {
  const items: unknown[] = [];
  for (const id of ids) {
    try {
      const { output } = await callOperation(invocation, name, { ...input, id });
      items.push(output);
      if (!invocation.json) await printOperationOutput(invocation, name, output);
    } catch (error) {
      if (!(error instanceof DomainError)) throw error;
      console.error(
        sanitizeTerminalText(error.message.includes(id) ? error.message : `${id}: ${error.message}`),
      );
      process.exitCode = 1;
    }
  }
  printResult(invocation, { items, total: items.length, next: null }, () => "");
}

/** Calls the operation, prints its output and sets the exit code. */
export async function runOperation(
  invocation: CliInvocation,
  name: OperationName,
  input: Typed,
): Promise<void> {
  if (Array.isArray(input.id)) return runBulkOperation(invocation, name, input, input.id);
  const { output } = await callOperation(invocation, name, input);
  await printOperationOutput(invocation, name, output, input);
  if ("ok" in output && !output.ok) process.exitCode = 1;
}
