/** Bundles the programs and the web app into `dist/`, or into the directory given as the first argument. */
import { chmodSync, mkdtempDisposableSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build as bundle } from "tsdown";
import { build as bundleWeb } from "vite";
import { buildOperationDescriptors } from "../src/cli/client/describe-operations.ts";

const rootDirectory = resolve(import.meta.dirname, "..");
const outputDirectory = resolve(process.argv[2] ?? join(rootDirectory, "dist"));

const ENTRY_POINTS = {
  cli: "src/cli/start.ts",
  "scripted-agent": "src/demo/scripted-agent-main.ts",
  "builtin-agent": "src/builtin-agent/main.ts",
  indexer: "src/features/search/worker.ts",
};

// Builds in a sibling of `outputDirectory` and then renames it, so that a failed build leaves the previous output
// intact.
using staging = mkdtempDisposableSync(`${outputDirectory}.`);
const stagingDirectory = staging.path;

function bundleProgram(name: string, entry: string) {
  return bundle({
    config: false,
    cwd: rootDirectory,
    entry: { [name]: entry },
    outDir: stagingDirectory,
    clean: false,
    platform: "node",
    target: "node26",
    // Node loads CommonJS faster than ES modules, and an `import` of a built-in also loads that built-in's lazy
    // dependencies.
    format: "cjs",
    outExtensions: () => ({ js: ".js" }),
    minify: true,
    // A single character outside Latin-1 doubles the memory that V8 uses for a source string.
    outputOptions: { charset: "ascii" },
    define: { DESCRIBED_OPERATIONS: JSON.stringify(JSON.stringify(buildOperationDescriptors())) },
    dts: false,
    // `node-pty` is a native addon and cannot be bundled.
    deps: { onlyBundle: false, neverBundle: ["@lydell/node-pty"] },
    logLevel: "error",
  });
}

// Bundles each entry point separately, because shared chunks make each program load many small files.
await Promise.all(Object.entries(ENTRY_POINTS).map(([name, entry]) => bundleProgram(name, entry)));
writeFileSync(join(stagingDirectory, "package.json"), JSON.stringify({ type: "commonjs" }));
await bundleWeb({
  configFile: join(rootDirectory, "src/web/vite.config.ts"),
  build: { outDir: join(stagingDirectory, "web") },
  logLevel: "error",
});
chmodSync(stagingDirectory, 0o755);
rmSync(outputDirectory, { recursive: true, force: true });
renameSync(stagingDirectory, outputDirectory);
