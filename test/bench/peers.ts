/** Installs the pinned peer products and runs scripts in a loopback-only network namespace. */
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { homedir, networkInterfaces, tmpdir } from "node:os";
import { join } from "node:path";
import which from "which";

export const PEER_PRODUCTS = {
  "vibe-kanban": { title: "Vibe Kanban", npm: "vibe-kanban@0.0.71" },
  backlog: { title: "Backlog.md", npm: "backlog.md@1.52.0" },
  cline: { title: "Cline Kanban", npm: "kanban@0.1.70" },
  paperclip: { title: "Paperclip", npm: "paperclipai@2026.916.1" },
};

const INSTALL_DIRECTORY = process.env.BENCH_PEERS ?? join(homedir(), ".cache", "missionctl-bench");

export const getPeerModulesDirectory = (peer: string) =>
  join(INSTALL_DIRECTORY, PEER_PRODUCTS[peer].npm, "node_modules");

export function installPeer(peer: string): void {
  // npm writes `.package-lock.json` last, so an interrupted install is repeated.
  if (existsSync(join(getPeerModulesDirectory(peer), ".package-lock.json"))) return;
  const { npm } = PEER_PRODUCTS[peer];
  const options = ["--prefix", join(INSTALL_DIRECTORY, npm), "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", npm, ...options], { stdio: ["ignore", 2, 2] });
}

/**
 * The PID namespace ensures that no process outlives the benchmark. The UID is 1000 because Postgres does not run as
 * root.
 */
const SANDBOX_ARGS =
  "--unshare-net --unshare-pid --unshare-user --uid 1000 --die-with-parent --dev-bind / / --proc /proc".split(
    " ",
  );

export const isSandboxAvailable = () => spawnSync("bwrap", [...SANDBOX_ARGS, "true"]).status === 0;

export function assertLoopbackOnly(): void {
  const isOffline = Object.values(networkInterfaces())
    .flat()
    .every((address) => address.internal);
  if (!isOffline)
    throw new Error("Peers have telemetry, and may not run with a network. Use `npm run bench`.");
}

/**
 * Runs `script` with loopback networking only, a minimal environment and an empty `HOME`. Returns the exit code, or
 * null if a signal terminated it.
 */
export function runInSandbox(script: string, args: string[]): number | null {
  const tempDirectory = mkdtempSync(join(tmpdir(), "bench-"));
  const env = {
    PATH: "/usr/local/bin:/usr/bin:/bin",
    HOME: tempDirectory,
    TMPDIR: tempDirectory,
    BENCH_PEERS: INSTALL_DIRECTORY,
    CHROMIUM_PATH: process.env.CHROMIUM_PATH ?? which.sync("chromium"),
  };
  // Vibe Kanban deletes unrecognized worktrees in `/var/tmp`, which could belong to a real installation.
  const command = [...SANDBOX_ARGS, "--bind", tempDirectory, "/var/tmp", process.execPath, script, ...args];
  // SIGINT terminates the sandbox; the handler keeps this process alive until `tempDirectory` is removed.
  process.once("SIGINT", () => process.exit(130));
  const { status } = spawnSync(which.sync("bwrap"), command, { env, stdio: "inherit" });
  rmSync(tempDirectory, { recursive: true, force: true });
  return status;
}
