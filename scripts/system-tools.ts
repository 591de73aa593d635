/**
 * Locates the system tools that the tests require, and installs missing tools with `apt-get` if no password is needed.
 */
import { spawnSync } from "node:child_process";
import which from "which";

interface SystemTool {
  /** Executable names to look up on `PATH`, or absolute paths, in order of preference. */
  programs: string[];
  debianPackage: string;
  /** Manual installation instructions, printed if `apt-get` cannot install the tool. */
  installHint: string;
}

export const CHROMIUM_TOOL: SystemTool = {
  programs: [
    ...[process.env.CHROMIUM_PATH ?? "chromium", "chromium-browser", "google-chrome"],
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ],
  debianPackage: "chromium",
  installHint: "install Chrome or Chromium and set CHROMIUM_PATH",
};
export const GIT_TOOL: SystemTool = { programs: ["git"], debianPackage: "git", installHint: "install git" };
export const PS_TOOL: SystemTool = {
  programs: ["ps"],
  debianPackage: "procps",
  installHint: "install procps",
};
export const BUBBLEWRAP_TOOL: SystemTool = {
  programs: ["bwrap"],
  debianPackage: "bubblewrap",
  installHint: "install bubblewrap",
};
export const NATS_SERVER_TOOL: SystemTool = {
  programs: ["nats-server", "/usr/sbin/nats-server"],
  debianPackage: "nats-server",
  installHint: "put nats-server 2.9 or newer on PATH",
};
export const OPENSSL_TOOL: SystemTool = {
  programs: ["openssl"],
  debianPackage: "openssl",
  installHint: "install openssl",
};
export const IP_TOOL: SystemTool = {
  programs: ["ip"],
  debianPackage: "iproute2",
  installHint: "install iproute2",
};

function findToolPath({ programs }: SystemTool): string | null {
  return programs.map((program) => which.sync(program, { nothrow: true })).find(Boolean) ?? null;
}

function runAptGet(...args: string[]): boolean {
  const [program = "", ...programArgs] = [
    ...(process.getuid?.() === 0 ? [] : ["sudo", "--non-interactive"]),
    "apt-get",
    "-qq",
    ...args,
  ];
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return spawnSync(program, programArgs, { env, stdio: ["ignore", "ignore", "inherit"] }).status === 0;
}

/**
 * Returns the path of `tool`, installing it if necessary. On failure, prints the install command and exits with code 1.
 */
export function ensureTool(tool: SystemTool): string {
  if (!findToolPath(tool) && which.sync("apt-get", { nothrow: true })) {
    console.log(`The tests need ${tool.debianPackage}. Installing it with apt-get.`);
    if (runAptGet("update")) runAptGet("install", "--yes", "--no-install-recommends", tool.debianPackage);
  }
  const path = findToolPath(tool);
  if (path) return path;
  console.error(
    `The tests need ${tool.debianPackage}. Run \`sudo apt-get install ${tool.debianPackage}\`, or ${tool.installHint}.`,
  );
  process.exit(1);
}
