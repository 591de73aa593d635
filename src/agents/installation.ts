/** Locates a preset's program, and installs its pinned version into the home on request. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { findPackageJSON } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { DomainError } from "../core/errors/domain-error.ts";
import { findOnPath, getInheritedVariables } from "../sandbox/environment.ts";
import type { AgentPreset } from "./preset.ts";

type PresetPackage = NonNullable<AgentPreset["package"]>;

/** Looks for `bin` in `installDirectory` first, then on PATH. Returns null if neither has the program. */
export function findPackageProgram(
  { name, bin }: PresetPackage,
  installDirectory: string,
): { command: string[]; version: string | null } | null {
  const localBinPath = join(installDirectory, "node_modules", ".bin", bin);
  const binPath = existsSync(localBinPath) ? localBinPath : findOnPath(bin);
  if (!binPath) return null;
  const program = realpathSync(binPath);
  const manifestFile = findPackageJSON(pathToFileURL(program));
  const manifest = manifestFile
    ? (JSON.parse(readFileSync(manifestFile, "utf8")) as { name?: string; version?: string })
    : {};
  // Run scripts with `process.execPath`, since they may need a newer Node.js than the one on PATH.
  const command = /\.[cm]?js$/.test(program) ? [process.execPath, program] : [program];
  return { command, version: manifest.name === name ? (manifest.version ?? null) : null };
}

async function runInstallStep(command: string[], cwd: string, onLine: (line: string) => void): Promise<void> {
  const variables = getInheritedVariables();
  const env = { ...variables, PATH: dirname(process.execPath) + delimiter + variables.PATH };
  const child = spawn(command[0] ?? "", command.slice(1), { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
  const errors: string[] = [];
  createInterface(child.stderr).on("line", (line) =>
    line.startsWith("npm http") ? onLine(line) : errors.push(line),
  );
  const [code] = await once(child, "close");
  if (code !== 0) {
    throw new DomainError(
      "failed",
      `The installation failed. Check your network and npm settings.\n${errors.slice(-8).join("\n")}`,
    );
  }
}

export async function installPackage(
  presetPackage: PresetPackage,
  installDirectory: string,
  onProgress: (text: string) => void,
) {
  const npm = findOnPath("npm");
  if (!npm) throw new DomainError("refused", "npm was not found. Put it on PATH, then install again.");
  // Install into a staging directory, so that a partial installation is never mistaken for a complete one.
  const stagingDirectory = `${installDirectory}.partial`;
  rmSync(stagingDirectory, { recursive: true, force: true });
  mkdirSync(stagingDirectory, { recursive: true });
  try {
    writeFileSync(join(stagingDirectory, "package.json"), '{ "private": true }\n');
    const spec = `${presetPackage.name}@${presetPackage.version}`;
    let downloadCount = 0;
    onProgress(`Fetching ${spec}`);
    const flags = ["--save-exact", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=http"];
    await runInstallStep([npm, "install", ...flags, spec], stagingDirectory, () =>
      onProgress(`Fetching ${spec}: ${++downloadCount} files so far`),
    );
    if (presetPackage.postInstallScript) {
      onProgress(`Setting up ${spec}`);
      await runInstallStep(
        [process.execPath, presetPackage.postInstallScript],
        join(stagingDirectory, "node_modules", presetPackage.name),
        () => {},
      );
    }
    rmSync(installDirectory, { recursive: true, force: true });
    renameSync(stagingDirectory, installDirectory);
  } finally {
    rmSync(stagingDirectory, { recursive: true, force: true });
  }
}
