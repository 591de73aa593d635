#!/usr/bin/env node
// Starts the bundle, after building it if necessary. This file must parse on old Node versions to report them.
// It is CommonJS, which saves each command the start-up time of the ES module loader.
const MIN_NODE_VERSION = 26;

if (Number.parseInt(process.versions.node, 10) < MIN_NODE_VERSION) {
  console.error(
    `Mission Control needs Node ${MIN_NODE_VERSION} or newer, but this is Node ${process.versions.node}. Get it from https://nodejs.org.`,
  );
  process.exit(1);
}

const { existsSync } = require("node:fs");
const { dirname, join } = require("node:path");

const root = dirname(__dirname);
const bundle = join(root, "dist", "cli.js");
const isCheckout = existsSync(join(root, "package-lock.json"));
if (isCheckout || !existsSync(bundle)) require("./build.js").buildIfNeeded(root, isCheckout);
require(bundle);
