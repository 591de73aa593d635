import { spawn } from "node:child_process";
import { once } from "node:events";
import { killMarkedProcesses, type ProcessMark } from "../agents/processes.ts";
import type { CheckResult } from "../core/task/task-schemas.ts";
import { SECOND_MS } from "../core/time/durations.ts";
import { type EnvironmentVariables, getInheritedVariables } from "../sandbox/environment.ts";
import { formatWithheldVariablesHint } from "../sandbox/variable-allowlist.ts";
import type { Sandbox } from "./task-sandbox.ts";

const MAX_OUTPUT_LENGTH = 20_000;

interface ShellCommandOptions {
  cwd: string;
  /** Added to the variables inherited from the server. */
  variables: EnvironmentVariables;
  mark: ProcessMark;
  sandbox: Sandbox | null;
  /** Null disables the timeout, so the command runs until `signal` aborts. */
  timeoutSeconds: number | null;
  onOutput?(text: string): void;
  signal: AbortSignal;
}

/** Runs a check or set-up command to completion, then kills any processes that it left running. */
export async function runShellCommand(command: string, options: ShellCommandOptions): Promise<CheckResult> {
  const { cwd, variables, mark, sandbox, timeoutSeconds, signal } = options;
  signal.throwIfAborted();

  const argv = ["sh", "-c", command];
  const [program = "", ...args] = sandbox?.wrapCommand(argv) ?? argv;
  const serverVariables = getInheritedVariables();
  const env = {
    ...(sandbox?.filterVariables(serverVariables) ?? serverVariables),
    ...variables,
    PWD: cwd,
    [mark.variable]: mark.run ?? "",
  };
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(-MAX_OUTPUT_LENGTH);
      options.onOutput?.(text);
    });
  }
  const closed = new Promise((resolve) => child.on("close", resolve));
  const timeoutSignal =
    timeoutSeconds === null ? new AbortController().signal : AbortSignal.timeout(timeoutSeconds * SECOND_MS);
  const failureMessage = await once(child, "exit", { signal: AbortSignal.any([signal, timeoutSignal]) }).then(
    ([code, exitSignal]) =>
      code === 0 ? null : exitSignal ? `It was ended by ${exitSignal}.` : `It exited with code ${code}.`,
    (error: Error) =>
      timeoutSignal.aborted
        ? `It was stopped after ${timeoutSeconds} s. Raise timeouts.command if it needs longer.`
        : error.message,
  );
  await killMarkedProcesses(mark, child.pid === undefined ? [] : [child.pid]);
  await Promise.race([closed, once(AbortSignal.timeout(1000), "abort")]);
  signal.throwIfAborted();
  const isMissing = child.exitCode === 126 || child.exitCode === 127;
  const hint = failureMessage && formatWithheldVariablesHint(`${command}\n${output}`, serverVariables, env);
  return {
    command,
    ...(isMissing && { isMissing }),
    passed: failureMessage === null,
    output: [output.trimEnd(), hint ? `${failureMessage} ${hint}` : failureMessage]
      .filter(Boolean)
      .join("\n"),
  };
}
