import { spawn } from "node:child_process";
import { once } from "node:events";
import { finished } from "node:stream/promises";
import { z } from "zod";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import { TruncatingBuffer } from "../../core/text/truncate.ts";
import { SECOND_MS } from "../../core/time/durations.ts";
import { type AgentTool, defineTool, type ToolWorkspace } from "./tool.ts";

const DEFAULT_TIMEOUT_SECONDS = 120;
const MAX_TIMEOUT_SECONDS = 1800;
const DRAIN_TIMEOUT_MS = 500;

/**
 * Runs the command with a watchdog subshell that kills the process group when stdin closes. Stdin closes when the
 * command exits, on timeout or cancellation, and when this process dies, so even a SIGKILL leaves no process running.
 */
const WATCHDOG_SCRIPT = `
exec 3<&0 </dev/null 2>&1
( { trap '' TERM; read -r _ <&3; kill -TERM 0; sleep 0.3; kill -KILL 0; } >/dev/null 2>&1 & )
exec bash -c "$1" 3<&-
`;

export function createShellTool(workspace: ToolWorkspace): AgentTool {
  return defineTool({
    name: "shell",
    description:
      "Run a bash command in the working folder, with no input. Each call is a fresh shell, and background processes end with it: start a server and use it in one command.",
    input: z.object({
      command: z.string().min(1),
      timeoutSeconds: z
        .number()
        .positive()
        .max(MAX_TIMEOUT_SECONDS)
        .optional()
        .describe(`${DEFAULT_TIMEOUT_SECONDS} by default`),
    }),
    prepare: ({ command, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }) => ({
      display: { kind: "execute", title: command, rawInput: { command } },
      run: (signal) => runCommand(command, timeoutSeconds, workspace, signal),
    }),
  });
}

async function runCommand(
  command: string,
  timeoutSeconds: number,
  workspace: ToolWorkspace,
  cancelSignal: AbortSignal,
) {
  // Node.js provides stdin as a socket, in which case bash reads ~/.bashrc unless given --norc.
  const child = spawn("bash", ["--norc", "-c", WATCHDOG_SCRIPT, "bash", command], {
    cwd: workspace.cwd,
    env: workspace.environment,
    stdio: ["pipe", "pipe", "ignore"],
    // Creates the process group that the watchdog kills.
    detached: true,
    windowsHide: true,
  });
  const output = new TruncatingBuffer(workspace.outputLimit);
  child.stdout.setEncoding("utf8").on("data", (chunk: string) => output.add(chunk));

  const timeoutSignal = AbortSignal.timeout(Math.ceil(timeoutSeconds * SECOND_MS));
  const errorMessage = await once(child, "exit", {
    signal: AbortSignal.any([cancelSignal, timeoutSignal]),
  }).then(
    ([code, signal]) => (code === 0 ? undefined : `Ended with ${signal ?? `exit code ${code}`}.`),
    (error) => {
      if (cancelSignal.aborted) return "Cancelled.";
      if (timeoutSignal.aborted)
        return `Stopped at the time limit of ${timeoutSeconds} s. Raise timeoutSeconds if it needs longer.`;
      return `Cannot start bash (${getErrorMessage(error)}). It must be installed and on PATH.`;
    },
  );
  child.stdin.destroy();
  // A daemon that left the process group can keep stdout open indefinitely.
  await finished(child.stdout, { signal: AbortSignal.timeout(DRAIN_TIMEOUT_MS) }).catch(() =>
    child.stdout.destroy(),
  );

  if (errorMessage) throw new Error(`${output}\n[${errorMessage}]`.trimStart());
  return output.toString();
}
