/** Runs a shell in a local pseudo-terminal. */

import { killMarkedProcesses, type ProcessMark } from "../agents/processes.ts";
import { DomainError, getErrorMessage } from "../core/errors/domain-error.ts";
import type { EnvironmentVariables } from "../sandbox/environment.ts";

export interface PtyListener {
  onOutput(text: string): void;
  onExit(): void;
}

export interface Pty {
  write(text: string): void;
  resize(columns: number, rows: number): void;
  /** Kills the shell and all of its descendants. */
  terminate(): Promise<void>;
}

export async function openPty(
  { cwd, variables, mark }: { cwd: string; variables: EnvironmentVariables; mark: ProcessMark },
  listener: PtyListener,
): Promise<Pty> {
  const { spawn } = await import("@lydell/node-pty").catch((error) => {
    throw new DomainError(
      "refused",
      `Terminals need the optional package @lydell/node-pty (${getErrorMessage(error)}). Use your own terminal in ${cwd}.`,
    );
  });
  const env = { ...variables, PWD: cwd, [mark.variable]: mark.run ?? "" };
  const pty = spawn(variables.SHELL ?? "sh", [], { name: "xterm-256color", cwd, env });
  let isRunning = true;
  pty.onData(listener.onOutput);
  pty.onExit(() => {
    isRunning = false;
    listener.onExit();
  });
  return {
    write: (text) => isRunning && pty.write(text),
    resize: (columns, rows) => isRunning && pty.resize(columns, rows),
    terminate() {
      if (isRunning) pty.kill("SIGHUP");
      return killMarkedProcesses(mark, isRunning ? [pty.pid] : []);
    },
  };
}
