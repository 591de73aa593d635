import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { AgentPreset, PresetContext } from "../preset.ts";
import { toPolicyAction } from "../tool-calls.ts";
import { COMMON_PROVIDER_VARIABLES } from "./provider-variables.ts";

/** Mission Control manages plans, worktrees and questions itself, and a run ends with its turn. */
const DISABLED_TOOLS = [
  ...["agent", "list_agents", "send_message", "ask_user_question", "enter_plan_mode", "exit_plan_mode"],
  ...["enter_worktree", "exit_worktree", "cron_create", "cron_delete", "cron_list", "loop_wakeup", "monitor"],
  ...["get_goal", "update_goal", "record_artifact", "report_findings", "read_mcp_resource", "zoom_image"],
];

/**
 * A single trust setting enables both the board tools and the repository's config, which can specify commands to run.
 */
function hasRepositoryConfig({ cwd }: PresetContext): boolean {
  return existsSync(join(cwd, ".qwen"));
}

/**
 * Returns the variable names in the repository's `.env`. Qwen would otherwise load these variables, and a variable can
 * specify a command to run.
 */
function listDotEnvNames({ cwd }: PresetContext): string[] {
  const file = join(cwd, ".env");
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return [];
  return [...readFileSync(file, "utf8").matchAll(/^\s*(?:export\s+)?([\w.-]+)\s*[=:]/gm)].flatMap(
    ([, name]) => name ?? [],
  );
}

function buildSettings(context: PresetContext) {
  return {
    $version: 4,
    permissions: {
      ask: ["Bash", "Edit", "Read", "WebFetch"],
      allow: ["mcp__board"],
      deny: DISABLED_TOOLS,
    },
    disableAllHooks: true,
    // Qwen would follow a symlink or import in the repository's instruction files to a path outside the worktree.
    context: { fileName: ["MISSIONCTL-NO-NOTES.md"] },
    security: { folderTrust: { enabled: true } },
    advanced: { excludedEnvVars: listDotEnvNames(context) },
    // By default, Qwen retries a rate-limited request for over 30 minutes without any output.
    model: { generationConfig: { maxRetries: 1, retryInitialDelayMs: 5000 } },
    general: { enableAutoUpdate: false },
    // Follow-up suggestions and the memory features make model calls that the user did not request.
    ui: { enableFollowupSuggestions: false },
    memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
    tools: { toolSearch: { enabled: false } },
  };
}

export const qwenPreset: AgentPreset = {
  title: "Qwen Code",
  providerVariables: ["QWEN_*", "BAILIAN_*", "WEB_SEARCH_*", ...COMMON_PROVIDER_VARIABLES],
  package: { name: "@qwen-code/qwen-code", version: "0.35.1", bin: "qwen" },
  getArgs: ({ mcpServerNames }) => [
    "--acp",
    ...mcpServerNames.flatMap((name) => ["--allowed-mcp-server-names", name]),
  ],
  getFiles: (context) => ({
    "settings.json": JSON.stringify(buildSettings(context)),
    "trust.json": JSON.stringify({
      [context.cwd]: hasRepositoryConfig(context) ? "DO_NOT_TRUST" : "TRUST_FOLDER",
    }),
  }),
  getVariables: ({ filesDirectory }) => ({
    QWEN_CODE_SYSTEM_SETTINGS_PATH: join(filesDirectory, "settings.json"),
    QWEN_CODE_TRUSTED_FOLDERS_PATH: join(filesDirectory, "trust.json"),
    QWEN_CODE_NO_RELAUNCH: "true",
    // Without this variable, the first model request may be sent before any MCP tool is loaded.
    QWEN_CODE_LEGACY_MCP_BLOCKING: "1",
  }),
  getDirectories: ({ QWEN_HOME }) => [
    {
      path: QWEN_HOME ?? join(homedir(), ".qwen"),
      settings: ["settings.json", ".env", "skills"],
      credentials: ["oauth_creds.json"],
    },
  ],
  listSkippedInstructionFiles: () => ["QWEN.md", "AGENTS.md"],
  mode: "default",
  shouldOmitBoardTools: hasRepositoryConfig,
  toAction(call) {
    if (call._meta?.serverId === "board") return "board";
    // The title of an MCP call contains only its arguments.
    if (call.name?.startsWith("mcp__")) return toPolicyAction({ ...call, kind: "other", title: call.name });
    // Qwen reports a skill invocation as a read with no path.
    return call._meta?.toolName === "skill" ? toPolicyAction({ ...call, kind: "other" }) : undefined;
  },
  parseUpdateMetadata: (update) => ({
    tokens: (update._meta?.usage as { totalTokens?: number } | undefined)?.totalTokens,
  }),
  authErrorPattern: /"details":"401 /,
  formatSignInHint: (program) => `Run \`${program}\` and enter /auth`,
};
