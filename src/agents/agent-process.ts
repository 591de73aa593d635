import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Stream } from "@agentclientprotocol/sdk/unstable";
import { buildLoopbackBypassVariables } from "../core/settings/proxy-variables.ts";
import type { EnvironmentVariables } from "../sandbox/environment.ts";
import { createMessageStream } from "./message-stream.ts";
import { findMarkedProcesses, killMarkedProcesses, type ProcessMark } from "./processes.ts";

const MAX_OUTPUT_LENGTH = 6000;

/** An agent error. `detail` holds the output of the agent process. */
export class AgentFailure extends Error {
  readonly detail: string;
  /** Whether a retry of the same operation may succeed. */
  readonly isRetryable: boolean;

  constructor(message: string, detail: string, isRetryable: boolean) {
    super(message);
    this.detail = detail;
    this.isRetryable = isRetryable;
  }
}

/** Manages an agent's child process: its ACP stream, captured stderr and termination. */
export class AgentProcess {
  readonly stream: Stream;
  /** Resolves to a description of the exit, such as "exited with code 1". */
  readonly exited: Promise<string>;
  /** Resolves if the first chunk on stdout is not JSON. */
  readonly nonJsonOutputReceived: Promise<void>;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly mark: ProcessMark;
  private stderr = "";
  private nonJsonOutput = "";

  constructor(command: string[], cwd: string, variables: EnvironmentVariables, mark: ProcessMark) {
    const [program = "", ...args] = command;
    // The agent calls the board on loopback, with a token that a proxy must not receive.
    const env = {
      ...variables,
      ...buildLoopbackBypassVariables(variables),
      PWD: cwd,
      [mark.variable]: mark.run ?? "",
    };
    // A separate process group keeps a Ctrl-C in the server's terminal from signalling the agent directly.
    const child = spawn(program, args, { cwd, env, detached: true });
    this.child = child;
    this.mark = mark;
    child.stdin.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = (this.stderr + text).slice(-MAX_OUTPUT_LENGTH);
    });
    this.exited = new Promise((resolve) => {
      child.on("error", (error) => resolve(`could not be started (${error.message})`));
      child.on("exit", (code, signal) => {
        // Waits 20 ms, since the last stderr output may still be in the pipe.
        setTimeout(resolve, 20, signal ? `was ended by ${signal}` : `exited with code ${code}`);
      });
    });
    const nonJsonOutputSignal = Promise.withResolvers<void>();
    this.nonJsonOutputReceived = nonJsonOutputSignal.promise;
    this.stream = createMessageStream(child.stdin, child.stdout, (firstChunk) => {
      const text = firstChunk.slice(0, MAX_OUTPUT_LENGTH).trim();
      if (text.startsWith("{")) return;
      this.nonJsonOutput = text;
      nonJsonOutputSignal.resolve();
    });
  }

  createFailure(message: string, isRetryable: boolean): AgentFailure {
    const outputSections = [
      this.stderr.trim(),
      this.nonJsonOutput && `On stdout, instead of ACP:\n${this.nonJsonOutput}`,
    ];
    return new AgentFailure(message, outputSections.filter(Boolean).join("\n\n"), isRetryable);
  }

  /**
   * Closes stdin so that the agent can save its session, waits up to `timeoutMs` for the exit, then kills the agent and
   * its descendants.
   */
  async terminate(timeoutMs: number): Promise<void> {
    const { pid, exitCode, signalCode } = this.child;
    const isAlive = pid !== undefined && exitCode === null && signalCode === null;
    // List the processes first: an orphaned child can no longer be traced to its parent.
    const knownPids = findMarkedProcesses(this.mark, isAlive ? [pid] : []);
    this.child.stdin.end();
    if (isAlive) await Promise.race([this.exited, sleep(timeoutMs, undefined, { ref: false })]);
    await killMarkedProcesses(this.mark, knownPids);
    this.child.stdout.destroy();
    this.child.stderr.destroy();
  }
}
