import { join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import type { BundledCommandResolver } from "../../agents/registry.ts";

export const PACKAGE_VERSION = manifest.version;

/** The bundle is a flat directory, so its other entry points are siblings of this module. */
const BUNDLE_DIRECTORY = import.meta.dirname;

export const WEB_DIRECTORY = join(BUNDLE_DIRECTORY, "web");

export const getBundledCommand: BundledCommandResolver = (program) => [
  process.execPath,
  join(BUNDLE_DIRECTORY, `${program}.js`),
];
