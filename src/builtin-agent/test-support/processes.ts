import { spawnSync } from "node:child_process";

/** Returns false for a zombie too: in a container with no init process, an exited orphan is never reaped. */
export function isProcessRunning(pid: number): boolean {
  const { error, stdout } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  if (error) throw error;
  return /^\s*[^Z\s]/.test(stdout);
}
