import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parseEnv } from "node:util";
import type { EnvironmentVariables } from "../../sandbox/environment.ts";
import { findInstructionSymlinkViolation } from "../instruction-files.ts";
import type { AgentPreset, PresetContext } from "../preset.ts";
import { BOARD_TOOL_NAMES, listTextContent } from "../tool-calls.ts";

/**
 * The shell rule needs `argsPattern`; without it, commands that Gemini considers safe run without a permission request.
 */
const POLICY_TOML = `
[[rule]]
toolName = "*"
decision = "ask_user"
priority = 900

[[rule]]
toolName = "run_shell_command"
argsPattern = "command"
decision = "ask_user"
priority = 910

[[rule]]
toolName = ["write_todos", "update_topic"]
decision = "allow"
priority = 920

[[rule]]
toolName = "*"
mcpName = "board"
decision = "allow"
priority = 920

[[rule]]
toolName = ["invoke_agent", "enter_plan_mode", "exit_plan_mode", "ask_user"]
decision = "deny"
priority = 930
`;

const REPOSITORY_CONFIG_PATHS = [
  ".env",
  ...["settings.json", ".env", "policies", "agents", "extensions"].map((name) => join(".gemini", name)),
];

/**
 * A single trust setting enables both the board tools and the repository's config, which can specify commands to run.
 */
function hasRepositoryConfig({ cwd }: PresetContext): boolean {
  return REPOSITORY_CONFIG_PATHS.some((entry) => existsSync(join(cwd, entry)));
}

function getConfigDirectory({ GEMINI_CLI_HOME }: EnvironmentVariables): string {
  return join(GEMINI_CLI_HOME ?? homedir(), ".gemini");
}

/** In an untrusted directory, Gemini also skips the user's `.env`, which may hold the API key. */
function readUserDotEnv({ variables }: PresetContext): EnvironmentVariables {
  const file = join(getConfigDirectory(variables), ".env");
  return existsSync(file)
    ? { ...(parseEnv(readFileSync(file, "utf8")) as EnvironmentVariables), ...variables }
    : {};
}

export const geminiPreset: AgentPreset = {
  title: "Gemini CLI",
  providerVariables: ["GEMINI_*", "GOOGLE_*", "GCLOUD_PROJECT", "CODE_ASSIST_*"],
  package: { name: "@google/gemini-cli", version: "0.72.0", bin: "gemini" },
  getArgs: ({ filesDirectory, mcpServerNames }) => [
    ...["--acp", "--policy", join(filesDirectory, "policy.toml")],
    ...mcpServerNames.flatMap((name) => ["--allowed-mcp-server-names", name]),
  ],
  getFiles: () => ({ "policy.toml": POLICY_TOML }),
  getVariables: (context) => ({
    ...readUserDotEnv(context),
    GEMINI_CLI_TRUST_WORKSPACE: String(!hasRepositoryConfig(context)),
    GEMINI_CLI_NO_RELAUNCH: "true",
  }),
  getDirectories: (variables) => [
    {
      path: getConfigDirectory(variables),
      settings: ["settings.json", ".env", "GEMINI.md", "skills", "google_accounts.json"],
      credentials: ["oauth_creds.json", "gemini-credentials.json"],
    },
  ],
  listSkippedInstructionFiles: (context) => (hasRepositoryConfig(context) ? ["GEMINI.md"] : []),
  findSafetyViolation: ({ cwd }) => findInstructionSymlinkViolation("Gemini CLI", cwd, ["GEMINI.md"]),
  mode: "default",
  shouldOmitBoardTools: hasRepositoryConfig,
  toAction(call, isPermissionRequest) {
    // The title omits the server name. Gemini never requests permission for board tools, so a request for a tool of the
    // same name comes from a connector.
    const [, tool = ""] = /^(\w+)\(/.exec(call.title ?? "") ?? [];
    if (call.kind === "other" && !isPermissionRequest && BOARD_TOOL_NAMES.has(tool)) return "board";
    // Gemini reports no search path, and rejects searches outside its working directory.
    if (call.kind === "search" && !call.locations?.length) return { kind: "read", paths: ["."] };
    if (call.kind !== "execute" || !call.title) return undefined;
    const cwd = /^\[in (.*?)\](?: \(| \[|$)/s.exec(listTextContent(call)[0] ?? "")?.[1] ?? null;
    return { kind: "execute", command: call.title, cwd };
  },
  // Google returns HTTP 400 for an invalid API key.
  authErrorPattern: /API_KEY_INVALID|API key not valid/,
  formatSignInHint: (program) => `Run \`${program}\` and choose how to sign in`,
};
