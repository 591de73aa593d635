/** Determines the credentials and environment variables that a sandboxed agent needs to reach its model. */
import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { AgentDirectory } from "./user-mounts.ts";

/** A cloud is in use if `pattern` matches the agent's settings or the name of a server variable. */
const MODEL_CLOUDS = [
  { pattern: /bedrock/i, credentialPath: ".aws", variableNames: ["AWS_*"] },
  {
    pattern: /vertex/i,
    credentialPath: ".config/gcloud",
    variableNames: ["GOOGLE_*", "GCLOUD_*", "CLOUDSDK_*", "CLOUD_ML_REGION", "VERTEX_*"],
  },
  { pattern: /foundry/i, credentialPath: ".azure", variableNames: ["AZURE_*"] },
];

const SETTINGS_FILE_PATTERN = /(settings|opencode|config)\.\w+$|\.env$/;
/** Matches Codex's `env_key`, Qwen Code's `envKey`, OpenCode's `{env:NAME}`, and a `$NAME` that starts a value. */
const VARIABLE_REFERENCE_PATTERN = /(?:env_?key"?\s*[:=]\s*["']|\{env:|[:=]\s*"\$\{?)(\w+)/gi;

function readSettings(directories: AgentDirectory[]): string {
  return directories
    .flatMap(({ path, settings = [] }) => settings.map((name) => join(path, name)))
    .filter((file) => SETTINGS_FILE_PATTERN.test(file) && statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => readFileSync(file, "utf8"))
    .join("\n");
}

/** Returns what the settings in `directories` require: the variables that they reference, and their cloud's credentials. */
export function resolveModelAccess(directories: AgentDirectory[]): {
  credentialPaths: string[];
  variableNames: string[];
} {
  const settings = readSettings(directories);
  const configText = [...Object.keys(process.env), settings].join("\n");
  const clouds = MODEL_CLOUDS.filter(({ pattern }) => pattern.test(configText));
  return {
    credentialPaths: clouds.map(({ credentialPath }) => join(homedir(), credentialPath)),
    variableNames: [
      ...clouds.flatMap(({ variableNames }) => variableNames),
      ...settings.matchAll(VARIABLE_REFERENCE_PATTERN).flatMap((match) => match.slice(1)),
    ],
  };
}
