/**
 * Kills every process that a run started. A process group is insufficient, since agents run commands in separate groups
 * and sessions, so each process of a run inherits a marker environment variable.
 */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export interface ProcessMark {
  /** The name of the marker variable, unique per home. */
  variable: string;
  /** The run ID. Null matches every run of the home. */
  run: string | null;
}

interface ProcessInfo {
  pid: number;
  parentPid: number;
  groupId: number;
  isMarked: boolean;
}

const SIGKILL_DELAY_MS = 300;
const KILL_TIMEOUT_MS = 10_000;

function readProcFile(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    // The process has exited or belongs to another user.
    return "";
  }
}

const START_TIME_FIELD_INDEX = 19;

/** Returns the fields of `/proc/<pid>/stat` after the program name, which may contain spaces. */
function readStatFields(pid: string): string[] {
  const stat = readProcFile(pid, "stat");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

function listProcesses({ variable, run }: ProcessMark): ProcessInfo[] {
  if (process.platform === "linux") {
    const markEntry = `\0${variable}=${run === null ? "" : `${run}\0`}`;
    // A non-null `run` was started by this process, so `environ` need not be read for older processes.
    const minStartTime = run === null ? 0 : Number(readStatFields("self")[START_TIME_FIELD_INDEX]);
    return readdirSync("/proc").flatMap((pid) => {
      const fields = /^\d/.test(pid) ? readStatFields(pid) : [];
      const [state, parent, group] = fields;
      if (!state || state === "Z") return [];
      const isMarked =
        Number(fields[START_TIME_FIELD_INDEX]) >= minStartTime &&
        `\0${readProcFile(pid, "environ")}`.includes(markEntry);
      return { pid: Number(pid), parentPid: Number(parent), groupId: Number(group), isMarked };
    });
  }
  const markEntry = ` ${variable}=${run === null ? "" : `${run} `}`;
  const options = { encoding: "latin1", maxBuffer: 256_000_000 } as const;
  const lines = execFileSync("ps", ["-axEww", "-o", "pid=,ppid=,pgid=,stat=,command="], options).split("\n");
  return lines.flatMap((line) => {
    const [pid, parent, group, state] = line.trim().split(/\s+/, 4);
    if (!state || state.startsWith("Z")) return [];
    return {
      pid: Number(pid),
      parentPid: Number(parent),
      groupId: Number(group),
      isMarked: `${line} `.includes(markEntry),
    };
  });
}

/**
 * Returns the PIDs that carry `mark` or are in `knownPids`, plus their descendants and the members of the groups that
 * they lead.
 */
export function findMarkedProcesses(mark: ProcessMark, knownPids: Iterable<number> = []): number[] {
  const processes = listProcesses(mark).filter(({ pid }) => pid !== process.pid);
  const matchedPids = new Set([
    ...knownPids,
    ...processes.filter(({ isMarked }) => isMarked).map(({ pid }) => pid),
  ]);
  for (const pid of matchedPids) {
    for (const candidate of processes)
      if (candidate.parentPid === pid || candidate.groupId === pid) matchedPids.add(candidate.pid);
  }
  return processes.map(({ pid }) => pid).filter((pid) => matchedPids.has(pid));
}

function sendSignal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // The process has already exited.
  }
}

/**
 * Sends SIGTERM, then SIGKILL after `SIGKILL_DELAY_MS`, and resolves once all processes have exited. `knownPids` are
 * processes of the run that may have unset the marker variable.
 */
export async function killMarkedProcesses(mark: ProcessMark, knownPids: number[] = []): Promise<void> {
  const startedAt = performance.now();
  let alivePids = findMarkedProcesses(mark, knownPids);
  for (const pid of alivePids) sendSignal(pid, "SIGTERM");
  while (alivePids.length > 0) {
    const elapsedMs = performance.now() - startedAt;
    if (elapsedMs > KILL_TIMEOUT_MS)
      throw new Error(`The processes ${alivePids.join(", ")} do not end. End them by hand.`);
    if (elapsedMs > SIGKILL_DELAY_MS) for (const pid of alivePids) sendSignal(pid, "SIGKILL");
    await sleep(15);
    alivePids = findMarkedProcesses(mark, alivePids);
  }
}
