/**
 * `npm run bench -- [SIZE...] [PRODUCT...]`: benchmarks Mission Control against peer products. See docs/performance.md.
 */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { installPeer, isSandboxAvailable, PEER_PRODUCTS, runInSandbox } from "./peers.ts";

const PRODUCT_NAMES = ["missionctl", ...Object.keys(PEER_PRODUCTS)];
const RUN_SCRIPT_PATH = join(import.meta.dirname, "run.ts");

function exitWithError(message: string): never {
  console.error(message);
  process.exit(1);
}

const args = process.argv.slice(2);
const sizes = args.filter((arg) => /^[1-9]\d+$/.test(arg));
const requestedProducts = args.filter((arg) => !sizes.includes(arg));
const unknownProduct = requestedProducts.find((name) => !PRODUCT_NAMES.includes(name));
if (unknownProduct)
  exitWithError(
    `"${unknownProduct}" is neither a size of 10 or more nor one of: ${PRODUCT_NAMES.join(", ")}.`,
  );

const peers = Object.keys(PEER_PRODUCTS).filter(
  (peer) => requestedProducts.length === 0 || requestedProducts.includes(peer),
);
const isIsolated = isSandboxAvailable();
if (peers.length > 0 && !isIsolated) {
  exitWithError(
    "Peers have telemetry, so they run only in a loopback-only network namespace, and none could be made.\n" +
      "Install bubblewrap on Linux, or time Mission Control alone: npm run bench -- missionctl",
  );
}
for (const peer of peers) installPeer(peer);

for (const size of sizes.length > 0 ? sizes : ["1000", "10000"]) {
  const status = isIsolated
    ? runInSandbox(RUN_SCRIPT_PATH, [size, ...peers])
    : spawnSync(process.execPath, [RUN_SCRIPT_PATH, size], { stdio: "inherit" }).status;
  if (status === null) process.exit(1);
  if (status !== 0) process.exitCode = 1;
}
