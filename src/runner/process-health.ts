import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { findMarkedProcesses, type ProcessMark } from "../agents/processes.ts";

/**
 * Returns whether the run's agent process is stopped, as by SIGSTOP. The agent is the root of the run's process tree,
 * excluding `bwrap`; stopped child processes are ignored.
 */
export async function isAgentSuspended(mark: ProcessMark): Promise<boolean> {
  const pids = findMarkedProcesses(mark);
  if (pids.length === 0) return false;
  const psResult = await promisify(execFile)("ps", ["-o", "pid=,ppid=,stat=,comm=", "-p", pids.join()]).catch(
    () => null,
  );
  const processes = (psResult?.stdout.trim().split("\n") ?? [])
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , , name]) => name !== "bwrap");
  const rootProcesses = processes.filter(([, parent]) => !processes.some(([pid]) => pid === parent));
  return rootProcesses.length > 0 && rootProcesses.every(([, , state]) => state?.startsWith("T"));
}
