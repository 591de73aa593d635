import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import type { AgentPreset, PresetContext } from "../preset.ts";
import { formatShellCommand, getToolInput } from "../tool-calls.ts";

const PERMISSION_PROFILE = "missionctl";

const DISABLED_FEATURES = [
  ...["hooks", "plugins", "apps", "goals", "skill_mcp_dependency_install"],
  ...["browser_use", "computer_use", "image_generation", "shell_snapshot"],
];

const DEVELOPER_INSTRUCTIONS =
  "A command can only read the working folder unless you request escalation. Request it at once for git, builds, tests and all else that writes or needs more.";

const CONFIG_OVERRIDES = [
  `developer_instructions="${DEVELOPER_INSTRUCTIONS}"`,
  `default_permissions="${PERMISSION_PROFILE}"`,
  'approval_policy="on-request"',
  'approvals_reviewer="user"',
  'web_search="disabled"',
  "agents.enabled=false",
  ...DISABLED_FEATURES.map((name) => `features.${name}=false`),
];

/**
 * Codex cannot be configured to request permission for every command. Under this profile, a command run without a
 * request can only read the worktree, system programs and Codex's packages. All other access requires a permission
 * request.
 */
function buildPermissionProfile({ command, variables }: PresetContext): string {
  const packageDirectories = command.flatMap((arg) => /^.*?\/node_modules(?=\/)/.exec(arg) ?? []);
  const pathDirectories = (variables.PATH ?? "")
    .split(delimiter)
    .filter((directory) => isAbsolute(directory) && existsSync(directory));
  const readablePaths = [
    ":minimal",
    ":workspace_roots",
    ...new Set([...packageDirectories, ...pathDirectories]),
  ];
  return `permissions.${PERMISSION_PROFILE}.filesystem={${readablePaths.map((path) => `${JSON.stringify(path)}="read"`)}}`;
}

/**
 * Returns the shell script through which the adapter starts Codex. The adapter offers only the profiles that Codex was
 * started with.
 */
function buildLauncherScript(context: PresetContext): string {
  const flags = [buildPermissionProfile(context), ...CONFIG_OVERRIDES].flatMap((setting) => ["-c", setting]);
  return `#!/bin/sh\nunset CODEX_PATH\nexec ${formatShellCommand(context.command)} cli "$@" ${formatShellCommand(flags)}\n`;
}

export const codexPreset: AgentPreset = {
  title: "Codex",
  providerVariables: ["OPENAI_*", "CODEX_*", "AZURE_OPENAI_*", "MODEL_PROVIDER"],
  package: { name: "@agentclientprotocol/codex-acp", version: "2.18.0", bin: "codex-acp" },
  getFiles: (context) => ({ codex: buildLauncherScript(context) }),
  getVariables: ({ cwd, filesDirectory }) => ({
    CODEX_PATH: join(filesDirectory, "codex"),
    CODEX_CONFIG: JSON.stringify({
      // The config of a trusted repository could allow commands and start MCP servers.
      projects: { [cwd]: { trust_level: "untrusted" } },
      // The adapter passes each session a `features` table, which overrides the launcher's.
      features: Object.fromEntries(DISABLED_FEATURES.map((name) => [name, false])),
    }),
    NO_BROWSER: "1",
  }),
  getDirectories: ({ CODEX_HOME }) => [
    {
      path: CODEX_HOME ?? join(homedir(), ".codex"),
      settings: ["config.toml", "AGENTS.md"],
      credentials: ["auth.json"],
    },
  ],
  listSkippedInstructionFiles: () => ["AGENTS.md"],
  mode: `permission-profile:${PERMISSION_PROFILE}`,
  toAction: (call) =>
    !getToolInput(call).command && getToolInput(call).server === "board" ? "board" : undefined,
  parseUpdateMetadata(update) {
    const { threadStatus } = (update._meta?.codex ?? {}) as { threadStatus?: { type: string } };
    return { hasFailed: threadStatus?.type === "systemError" };
  },
  formatSignInHint: (program) => `Run \`${program} cli login\``,
};
