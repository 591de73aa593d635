/** Runs the suite with the repository's Vitest, in a loopback-only network namespace if the system supports one. */
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { BUNDLE_DIRECTORY } from "../support/test-server.ts";

const suiteDirectory = import.meta.dirname;

if (!existsSync(join(BUNDLE_DIRECTORY, "cli.js"))) {
  console.error("The suite drives the built product. Run `npm run bundle` in the repository's root first.");
  process.exit(1);
}

// Installs OpenCode's binary, which is missing if npm install scripts are disabled.
execFileSync(process.execPath, [join(suiteDirectory, "node_modules/opencode-ai/postinstall.mjs")]);

const offlineWrapper = [
  ...["unshare", "--net", ...(process.getuid?.() === 0 ? [] : ["--map-root-user"])],
  ...["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"],
];
const canIsolateNetwork = spawnSync(offlineWrapper[0], [...offlineWrapper.slice(1), "true"]).status === 0;
if (!canIsolateNetwork)
  console.warn("`unshare --net` or `ip` does not work here, so the agents can reach the network.");

const vitest = [process.execPath, join(suiteDirectory, "../../node_modules/vitest/vitest.mjs"), "run"];
const [program, ...args] = [
  ...(canIsolateNetwork ? offlineWrapper : []),
  ...vitest,
  ...process.argv.slice(2),
];
process.exit(spawnSync(program, args, { cwd: suiteDirectory, stdio: "inherit" }).status ?? 1);
