/** Handles local files and pipes for the `import` and `export` commands. */

import { existsSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import { formatExportFile } from "../../contract/export-file.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import { readStdinBytes } from "../input/stdin.ts";
import { toAbsolutePath } from "../input/working-directory.ts";
import { type CliInvocation, printResult, promptForConfirmation } from "../output/invocation.ts";
import { printOperationOutput } from "../output/print-output.ts";
import { callOperation, runOperation } from "./call-operation.ts";

const GITHUB_SOURCE_PATTERN = /^(?:github:|https?:\/\/|git@)/;

export async function importTasks(
  invocation: CliInvocation,
  { path, ...options }: Record<string, unknown>,
  command: Command,
) {
  if (typeof path !== "string") return command.error("error: missing required argument 'path'");
  const source =
    path === "-"
      ? { upload: { name: "standard input", data: (await readStdinBytes()).toString("base64") } }
      : { path: GITHUB_SOURCE_PATTERN.test(path) ? path : toAbsolutePath(path) };
  await runOperation(invocation, "import", { ...source, ...options });
}

export async function exportTasks(
  invocation: CliInvocation,
  input: Record<string, unknown>,
  command: Command,
) {
  const { output: file } = command.opts<{ output?: string }>();
  if (file && existsSync(toAbsolutePath(file))) await promptForConfirmation(invocation, `Replace ${file}?`);
  if (file && !existsSync(dirname(toAbsolutePath(file))))
    throw new DomainError(
      "not_found",
      `There is no folder ${dirname(toAbsolutePath(file))}. Check the path, or create the folder.`,
    );
  const format = input.format ?? (file?.toLowerCase().endsWith(".csv") ? "csv" : "json");
  const { output } = await callOperation(invocation, "export", { ...input, format });
  if (file) {
    writeFileSync(toAbsolutePath(file), formatExportFile(output));
    printResult(
      invocation,
      { file: toAbsolutePath(file), total: output.total },
      () => `Wrote ${pluralize(output.total, "task")} to ${file}.`,
    );
  } else if (invocation.json || process.stdout.isTTY) {
    await printOperationOutput(invocation, "export", output);
  } else {
    // Piped output is written unmodified.
    process.stdout.write(formatExportFile(output));
  }
}
