import { execFileSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Returns the resident memory of `pid` and its descendants, in MB. Shared pages are counted once. */
export function getProcessTreeMegabytes(pid: number): number {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const listDescendants = (parent: number) =>
    rows.filter((row) => row[1] === parent).flatMap(([child]) => [child, ...listDescendants(child)]);
  const getPrivateKilobytes = (child: number) =>
    Number(/RssAnon:\s*(\d+)/.exec(readFileOrEmpty(`/proc/${child}/status`))?.[1] ?? 0);
  return (
    listDescendants(pid).reduce(
      (sum, child) => sum + getPrivateKilobytes(child),
      rows.find((row) => row[0] === pid)[2],
    ) / 1024
  );
}

/** Returns an empty string if `path` is unreadable, since a process can exit at any time. */
function readFileOrEmpty(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** Returns the CPU time of all processes in the PID namespace, in 10 ms ticks. */
function getTotalCpuTicks(): number {
  const stats = globSync("/proc/[0-9]*").map((directory) =>
    readFileOrEmpty(`${directory}/stat`).split(") ").at(-1).split(" "),
  );
  return stats.reduce((sum, fields) => sum + Number(fields[11] ?? 0) + Number(fields[12] ?? 0), 0);
}

/**
 * Waits up to 3 seconds for the CPU to be idle, so that one product's background work does not affect the next
 * measurement.
 */
export async function waitForCpuIdle(): Promise<void> {
  for (let attempt = 0; attempt < 50; attempt++) {
    const initialTicks = getTotalCpuTicks();
    await sleep(60);
    if (Math.abs(getTotalCpuTicks() - initialTicks) <= 1) return;
  }
}
