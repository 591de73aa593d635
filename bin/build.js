// Builds dist/ when it is missing or, in a checkout, older than the source.
const { spawnSync } = require("node:child_process");
const { cpSync, existsSync, mkdtempDisposableSync, readdirSync, statSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { delimiter, dirname, join } = require("node:path");

function isBundleStale(root) {
  const builtAt = statSync(join(root, "dist", "cli.js"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = readdirSync(join(root, "src"), { recursive: true }).filter(
    (name) => !name.endsWith(".test.ts"),
  );
  const inputs = ["package.json", "package-lock.json", ...sources.map((name) => join("src", name))];
  return inputs.some((name) => statSync(join(root, name)).mtimeMs > builtAt);
}

/** Runs `program` with its output redirected to stderr, because stdout may carry `--json` output. */
function runProgram(program, args, cwd) {
  const env = { ...process.env, PATH: dirname(process.execPath) + delimiter + process.env.PATH };
  const shell = process.platform === "win32" && program === "npm";
  const { status, error } = spawnSync(program, args, { cwd, env, shell, stdio: ["ignore", 2, 2] });
  if (status !== 0)
    throw new Error(`\`${program} ${args.join(" ")}\` failed${error ? ` (${error.message})` : ""}.`);
}

/** Builds in a temporary directory with the locked build tools, which an installed package does not include. */
function buildInTemporaryDirectory(root) {
  using directory = mkdtempDisposableSync(join(tmpdir(), "missionctl-build-"));
  const { path } = directory;
  for (const name of ["package.json", "tsconfig.json", "src", "scripts"]) {
    cpSync(join(root, name), join(path, name), { recursive: true });
  }
  cpSync(join(root, "scripts", "locked-versions.json"), join(path, "package-lock.json"));
  const flags = [
    "--include=dev",
    "--include=optional",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  ];
  runProgram("npm", ["ci", "--global=false", `--prefix=${path}`, ...flags], path);
  runProgram(process.execPath, [join(path, "scripts", "bundle.ts"), join(root, "dist")], path);
}

function buildIfNeeded(root, isCheckout) {
  if (isCheckout && !isBundleStale(root)) return;
  const hasTools = isCheckout && existsSync(join(root, "node_modules", "tsdown"));
  console.error(
    `Building Mission Control${hasTools ? "" : " for its first use; this takes about a minute"}...`,
  );
  try {
    if (hasTools) runProgram(process.execPath, [join(root, "scripts", "bundle.ts")], root);
    else buildInTemporaryDirectory(root);
  } catch (error) {
    console.error(
      `The build failed: ${error.message} It needs the npm registry, and the right to write ${root}.`,
    );
    process.exit(1);
  }
}

module.exports = { buildIfNeeded };
