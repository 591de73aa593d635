/** Sandboxes a command with bubblewrap. The file system is read-only unless a mount overrides that. */
import { execFile } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { promisify } from "node:util";
import { containsPath } from "../core/policy/paths.ts";
import type { CommandWrapper } from "../git/git.ts";
import { findOnPath } from "./environment.ts";

/** The mount with the longest matching path applies. Of two mounts on the same path, the later applies. */
export type SandboxMount =
  | { kind: "read" | "write" | "hide"; path: string }
  /** Mounts the directory `source` at `path`, so that writes to `path` are invisible to unsandboxed programs. */
  | { kind: "replace"; path: string; source: string };

const ISOLATION_FLAGS = [
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
  ...["--unshare-pid", "--unshare-ipc", "--new-session", "--die-with-parent", "--cap-drop", "ALL"],
  // Root needs CAP_SETFCAP to create a nested sandbox, as Codex does. Other users do not.
  ...(process.getuid?.() === 0 ? ["--cap-add", "CAP_SETFCAP"] : []),
];

/** A read-only mount does not block socket connections, and these sockets can run commands outside the sandbox. */
const HIDDEN_SOCKET_PATHS = [
  ...["/run/user", "/run/dbus", "/run/systemd/private", "/run/screen"],
  ...["/run/docker.sock", "/run/podman", "/run/containerd"],
];

const GIT_CONFIG_OVERRIDES = [
  // Signing keys and key agents are inaccessible in the sandbox, so signing would fail the commit.
  "commit.gpgsign=false",
  // The pack directory is read-only, so fetches store loose objects and automatic repacking is disabled.
  ...["fetch.unpackLimit=1000000", "gc.auto=0", "maintenance.auto=false"],
];

type SandboxSupport = { bwrap: string } | { bwrap: null; hint: string };

let cachedSupport: Promise<SandboxSupport> | undefined;

async function detectSandboxSupport(): Promise<SandboxSupport> {
  if (process.platform !== "linux")
    return { bwrap: null, hint: "A sandbox needs Linux. Use a Linux VM or container." };
  const bwrap = findOnPath("bwrap");
  if (!bwrap)
    return { bwrap: null, hint: "Install bubblewrap (`apt install bubblewrap`), then restart the server." };
  try {
    await promisify(execFile)(bwrap, [...ISOLATION_FLAGS, "true"]);
    return { bwrap };
  } catch (error) {
    const stderr = (error as { stderr?: string }).stderr?.trim();
    return {
      bwrap: null,
      hint: `bubblewrap does not work here (${stderr}). Allow unprivileged user namespaces, then restart the server.`,
    };
  }
}

export function getSandboxSupport(): Promise<SandboxSupport> {
  cachedSupport ??= detectSandboxSupport();
  return cachedSupport;
}

export function isWithinDirectory(path: string, directory: string): boolean {
  return containsPath(directory, path);
}

/** Returns `path` if it exists, or else its nearest existing ancestor. Only an existing path can be mounted. */
export function findNearestExistingPath(path: string): string {
  return existsSync(path) ? path : findNearestExistingPath(dirname(path));
}

/** Returns the direct children of `directory` that contain any of `paths`. */
function listEntriesContaining(directory: string, paths: string[]): string[] {
  const nestedPaths = paths.filter(
    (path) => isAbsolute(path) && path !== directory && isWithinDirectory(path, directory),
  );
  return [
    ...new Set(nestedPaths.map((path) => join(directory, relative(directory, path).split(sep)[0] ?? ""))),
  ];
}

/**
 * Removes the first symlink along `path` under `directory`. Bubblewrap creates each mount point and would follow a
 * symlink left by an earlier run.
 */
function removeSymlinks(directory: string, path: string): void {
  let currentPath = directory;
  for (const name of path.split(sep)) {
    currentPath = join(currentPath, name);
    const stats = lstatSync(currentPath, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) rmSync(currentPath);
    if (!stats?.isDirectory()) return;
  }
}

/** Resolves each mount to its real path, drops missing paths, and sorts parents before children. */
function resolveMounts(mounts: SandboxMount[], requiredPaths: string[]): SandboxMount[] {
  const replaceMounts = mounts.filter((mount) => mount.kind === "replace");
  const preservedPaths = replaceMounts.flatMap(({ path }) => listEntriesContaining(path, requiredPaths));
  const resolvedMounts = [...preservedPaths.map((path): SandboxMount => ({ kind: "read", path })), ...mounts]
    .filter(({ path }) => existsSync(path))
    .map((mount) => {
      // A replacement directory lacks the original's symlinks, so a direct child is mounted under its unresolved name.
      const parent = dirname(mount.path);
      const isEntry = replaceMounts.some(({ path }) => path === parent) && mount.kind !== "replace";
      const path = isEntry
        ? join(realpathSync(parent), relative(parent, mount.path))
        : realpathSync(mount.path);
      return { ...mount, path };
    });
  return resolvedMounts.toSorted((left, right) => left.path.length - right.path.length);
}

function toBwrapFlags(mount: SandboxMount): string[] {
  const { path } = mount;
  if (mount.kind === "replace") return ["--bind", mount.source, path];
  if (mount.kind !== "hide") return [mount.kind === "read" ? "--ro-bind" : "--bind", path, path];
  return lstatSync(path).isDirectory() ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
}

/** `requiredPaths` remain readable even if they are inside a replaced directory. */
export function createBwrapWrapper(
  bwrap: string,
  mounts: SandboxMount[],
  requiredPaths: string[],
): CommandWrapper {
  return (command) => {
    const sockets = HIDDEN_SOCKET_PATHS.map((path): SandboxMount => ({ kind: "hide", path }));
    const orderedMounts = resolveMounts([...sockets, ...mounts], [...requiredPaths, ...command]);
    for (const mount of orderedMounts) {
      if (mount.kind !== "replace") continue;
      mkdirSync(mount.source, { recursive: true });
      for (const { path } of orderedMounts)
        if (path !== mount.path && isWithinDirectory(path, mount.path))
          removeSymlinks(mount.source, relative(mount.path, path));
    }
    const hiddenDirectories = orderedMounts.filter(
      ({ kind, path }) => kind === "hide" && lstatSync(path).isDirectory(),
    );
    return [
      bwrap,
      ...ISOLATION_FLAGS,
      ...orderedMounts.flatMap(toBwrapFlags),
      ...hiddenDirectories.flatMap(({ path }) => ["--remount-ro", path]),
      ...[
        "--setenv",
        "GIT_CONFIG_PARAMETERS",
        GIT_CONFIG_OVERRIDES.map((setting) => `'${setting}'`).join(" "),
      ],
      ...["--setenv", "TMPDIR", "/tmp", "--"],
      ...command,
    ];
  };
}
