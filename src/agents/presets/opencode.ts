import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { EnvironmentVariables } from "../../sandbox/environment.ts";
import { findInstructionSymlinkViolation } from "../instruction-files.ts";
import type { AgentPreset, PresetContext } from "../preset.ts";
import { getToolInput, toPolicyAction } from "../tool-calls.ts";
import { COMMON_PROVIDER_VARIABLES } from "./provider-variables.ts";

/** A dedicated OpenCode agent, since the user's rules for an existing agent would be merged into `PERMISSION_RULES`. */
const AGENT_NAME = "missionctl";

/** The last matching rule wins. OpenCode's `question` tool hangs over ACP, so the board's tool replaces it. */
const PERMISSION_RULES = {
  "*": "ask",
  "board_*": "allow",
  todowrite: "allow",
  // The tool's own permission request follows and lists the same paths.
  external_directory: "allow",
  question: "deny",
  task: "deny",
};

/**
 * OpenCode requests permission per program in a command, so a command with no program, such as `> file`, would run
 * without a request. This wrapper runs only the commands recorded by `onAllowed`.
 */
const SHELL_WRAPPER_SCRIPT = `#!/usr/bin/env bash
for file in "\${0%/*}"/allowed-*; do
  [[ -f $file && $(<"$file") == "$2." ]] && exec bash "$@"
done
echo "This was not run, as nobody was asked about it. Put 'true;' before it and try again." >&2
exit 126
`;

const CONFIG_FILES = [
  "opencode.json",
  "opencode.jsonc",
  ".opencode/opencode.json",
  ".opencode/opencode.jsonc",
];

/**
 * Returns the path that declares plugins in `directory`, if any. OpenCode has no setting that disables repository
 * plugins, which are executable code.
 */
function findPluginSource(directory: string): string | undefined {
  const hasEntry = (name: string) => existsSync(join(directory, name));
  // A Unicode escape could encode the `plugin` key.
  const declaresPlugins = (name: string) =>
    /"plugins?"|\\u00[67]/.test(readFileSync(join(directory, name), "utf8"));
  return (
    [".opencode/plugin", ".opencode/plugins"].find(hasEntry) ??
    CONFIG_FILES.filter(hasEntry).find(declaresPlugins)
  );
}

function buildConfig({ variables, filesDirectory }: PresetContext): string {
  const userConfig = JSON.parse(variables.OPENCODE_CONFIG_CONTENT ?? "{}") as { agent?: object };
  const agent = { ...userConfig.agent, [AGENT_NAME]: { mode: "primary", permission: PERMISSION_RULES } };
  // After an edit, a formatter or language server would run repository code without a permission request.
  const disabledFeatures = { autoupdate: false, formatter: false, lsp: false, snapshot: false };
  return JSON.stringify({
    ...userConfig,
    ...disabledFeatures,
    default_agent: AGENT_NAME,
    agent,
    shell: join(filesDirectory, "bash"),
  });
}

function getDataDirectory({ XDG_DATA_HOME }: EnvironmentVariables): string {
  return join(XDG_DATA_HOME ?? join(homedir(), ".local/share"), "opencode");
}

/** With no provider configured, OpenCode falls back to its vendor's hosted models, which need no API key. */
function hasOpenCodeAccount({ variables }: PresetContext): boolean {
  const file = join(getDataDirectory(variables), "auth.json");
  return (
    Boolean(variables.OPENCODE_API_KEY) ||
    (existsSync(file) && /"opencode"\s*:/.test(readFileSync(file, "utf8")))
  );
}

export const opencodePreset: AgentPreset = {
  title: "OpenCode",
  providerVariables: ["OPENCODE_*", ...COMMON_PROVIDER_VARIABLES],
  package: { name: "opencode-ai", version: "1.19.6", bin: "opencode", postInstallScript: "postinstall.mjs" },
  getArgs: () => ["acp"],
  getVariables: (context) => ({
    OPENCODE_CONFIG_CONTENT: buildConfig(context),
    // A repository's config could disable permission requests.
    OPENCODE_DISABLE_PROJECT_CONFIG: "1",
    // Without a password, OpenCode serves an unauthenticated API on loopback.
    OPENCODE_SERVER_PASSWORD: randomUUID(),
  }),
  getFiles: () => ({ bash: SHELL_WRAPPER_SCRIPT }),
  onAllowed(action, { filesDirectory }) {
    // The trailing period keeps command substitution from stripping trailing newlines.
    if (action.kind === "execute")
      writeFileSync(join(filesDirectory, `allowed-${randomUUID()}`), `${action.command}.`);
  },
  findSafetyViolation({ cwd }) {
    const pluginSource = findPluginSource(cwd);
    return pluginSource
      ? `OpenCode would run this repository's plugins (${pluginSource}) without asking. Choose another agent, or give the task full access and no plan.`
      : findInstructionSymlinkViolation("OpenCode", cwd, ["AGENTS.md", "CLAUDE.md", "CONTEXT.md"]);
  },
  isUnconfiguredModel: (id, context) => id.startsWith("opencode/") && !hasOpenCodeAccount(context),
  getDirectories: ({ XDG_STATE_HOME, XDG_CONFIG_HOME, ...variables }) => [
    { path: getDataDirectory(variables), credentials: ["auth.json"] },
    { path: join(XDG_STATE_HOME ?? join(homedir(), ".local/state"), "opencode"), settings: ["model.json"] },
    {
      path: join(XDG_CONFIG_HOME ?? join(homedir(), ".config"), "opencode"),
      settings: ["opencode.json", "opencode.jsonc", "config.json", "AGENTS.md", "skills", "plugins"],
    },
  ],
  listSkippedInstructionFiles: () => ["AGENTS.md"],
  // For a patch, `rawInput` concatenates all paths into one string.
  toAction: (call) =>
    Array.isArray(getToolInput(call).files) ? toPolicyAction({ ...call, rawInput: {} }) : undefined,
  mode: AGENT_NAME,
  supportsPdf: true,
  // OpenCode forwards the provider's error message without the HTTP status.
  authErrorPattern: /api[ -]?key|unauthori[sz]ed|authentication/i,
  formatSignInHint: (program) => `Run \`${program} auth login\``,
};
