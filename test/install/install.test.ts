/**
 * Installs the package outside the checkout, from a tarball and from a git URL, and runs a task. Requires the npm
 * registry.
 */
import { execFile, spawn } from "node:child_process";
import { existsSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { findOnPath, getInheritedVariables } from "../../src/sandbox/environment.ts";
import { createTestServer } from "../support/vitest-fixtures.ts";

const ROOT_DIRECTORY = resolve(import.meta.dirname, "../..");
const MAX_INSTALL_MEGABYTES = 250;

/** Runs `program` with the host's Node, npm and registry settings, as in a user's shell. Returns the trimmed stdout. */
async function runCommand(cwd, program, ...args) {
  return (
    await promisify(execFile)(program, args, { cwd, env: getInheritedVariables(), maxBuffer: 1e8 })
  ).stdout.trim();
}

async function readFirstLine(stdout, stderr) {
  const { value } = await createInterface(stdout)[Symbol.asyncIterator]().next();
  if (value === undefined) throw new Error(`The server did not start: ${await stderr}`);
  return value;
}

async function packTarball(directory) {
  await runCommand(ROOT_DIRECTORY, "npm", "run", "bundle");
  return join(
    directory,
    (await runCommand(ROOT_DIRECTORY, "npm", "pack", "--silent", "--pack-destination", directory))
      .split("\n")
      .at(-1),
  );
}

test("the copy of the lockfile that the package carries is current, and names no download address", () => {
  const lock = readFileSync(join(ROOT_DIRECTORY, "package-lock.json"), "utf8");
  expect(
    readFileSync(join(ROOT_DIRECTORY, "scripts/locked-versions.json"), "utf8") === lock,
    "Run `npm run lock`",
  ).toBe(true);
  const packages = Object.entries(JSON.parse(lock).packages).filter(([name]) => name);
  expect(
    packages
      .filter(([, entry]) => entry.resolved || !(entry.integrity || entry.inBundle))
      .map(([name]) => name),
  ).toEqual([]);
});

test("an older Node gets one line that names the required version", async () => {
  const olderNode = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"24.1.0"})';
  await expect(
    runCommand(ROOT_DIRECTORY, process.execPath, "--import", olderNode, "bin/missionctl.js"),
  ).rejects.toMatchObject({
    code: 1,
    stderr:
      "Mission Control needs Node 26 or newer, but this is Node 24.1.0. Get it from https://nodejs.org.\n",
  });
});

test.each([
  ["a packed tarball", packTarball],
  ["a git URL", () => `git+file://${ROOT_DIRECTORY}`],
])("installed from %s, missionctl takes a task to Review", async (_, getPackageSource) => {
  const board = createTestServer();
  const { directory, env } = board.machine;
  const prefix = join(directory, "prefix");
  await runCommand(
    directory,
    "npm",
    "install",
    "--global",
    "--prefix",
    prefix,
    await getPackageSource(directory),
  );
  const missionctl = join(prefix, "bin", "missionctl");
  expect(realpathSync(missionctl).startsWith(prefix)).toBe(true);
  // After an install from git, this first call builds the bundle. `--version` starts no server.
  expect(await runCommand(directory, missionctl, "--version")).toBe(
    JSON.parse(readFileSync(join(ROOT_DIRECTORY, "package.json"), "utf8")).version,
  );
  expect(Number.parseInt(await runCommand(directory, "du", "-sk", prefix), 10) * 1024).toBeLessThan(
    MAX_INSTALL_MEGABYTES * 1e6,
  );

  rmSync(join(env.PATH, "node"));
  symlinkSync(findOnPath("node"), join(env.PATH, "node"));
  const launcher = spawn(missionctl, ["--port", "0", "--no-open", "--json"], { env, cwd: directory });
  onTestFinished(() => void launcher.kill());
  const stderrText = text(launcher.stderr);
  const { url } = JSON.parse(await readFirstLine(launcher.stdout, stderrText));
  const runCliJson = async (...args) =>
    JSON.parse((await promisify(execFile)(missionctl, [...args, "--json"], { env, cwd: directory })).stdout);
  expect(await (await fetch(url)).text()).toContain("Mission Control");
  await runCliJson("task", "add", "Say hello", "--start");
  expect(await runCliJson("task", "wait", "T-1")).toMatchObject({ status: "review", stat: { files: 1 } });

  // Killing the launcher must not orphan the server.
  launcher.kill("SIGKILL");
  // The server inherits the launcher's stderr, so the stream closes only after the server has also exited.
  expect(await stderrText).toBe("");
  expect((await board.runCli("status")).code).toBe(1);
  expect(existsSync(join(prefix, "lib/node_modules/missionctl/test"))).toBe(false);
});
