/** Describes, for each real agent, how to configure its model endpoint and how its tool calls are formed. */
import type { ModelToolCall } from "./mock-model.ts";

export interface AgentSetup {
  env?: Record<string, string>;
  /** Files to write in the user's `HOME` directory, by relative path. */
  user?: Record<string, string>;
  /** Files to write in the Mission Control home, by relative path. */
  home?: Record<string, string>;
}

export interface AgentAdapter {
  name: string;
  bin?: string;
  /** Returns the setup that stores `key` where the agent reads its API key. */
  withKey(key: string): AgentSetup;
  createSetup(url: string): AgentSetup;
  /** A non-default model: `id` selects the model, and `sent` is its name in an API request. */
  otherModel: { id: string; sent: string };
  /** Name of the repository file from which the agent reads project instructions. */
  instructionsFile: string;
  /** A substring of the agent's sign-in command. */
  signInCommand: string;
  supportsPdf: boolean;
  /** If false, the agent reports the tokens of only the last model call in each turn. */
  countsEveryCall: boolean;
  reportsCost: boolean;
  buildWriteCall(path: string, text: string): ModelToolCall;
  buildReadCall(path: string): ModelToolCall;
  buildShellCall(command: string): ModelToolCall;
  buildBoardCall(tool: string, input: unknown): ModelToolCall;
}

const toJson = JSON.stringify;

const OFFLINE_SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
};

const claude: AgentAdapter = {
  name: "claude",
  instructionsFile: "CLAUDE.md",
  signInCommand: "--cli auth login",
  supportsPdf: true,
  countsEveryCall: true,
  reportsCost: true,
  bin: "claude-agent-acp",
  withKey: (key) => ({ env: { ANTHROPIC_API_KEY: key } }),
  createSetup: (url) => ({
    env: { ANTHROPIC_BASE_URL: url, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_TELEMETRY: "1" },
  }),
  otherModel: { id: "haiku", sent: "claude-haiku" },
  buildWriteCall: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
  buildReadCall: (file_path) => ({ tool: "Read", input: { file_path } }),
  buildShellCall: (command) => ({ tool: "Bash", input: { command, description: "A step" } }),
  buildBoardCall: (tool, input) => ({ tool: `mcp__board__${tool}`, input }),
};

const codex: AgentAdapter = {
  name: "codex",
  instructionsFile: "AGENTS.md",
  signInCommand: "cli login",
  supportsPdf: false,
  countsEveryCall: true,
  reportsCost: false,
  bin: "codex-acp",
  withKey: (key) => ({ user: { ".codex/auth.json": toJson({ auth_mode: "apikey", OPENAI_API_KEY: key }) } }),
  createSetup: (url) => ({
    user: {
      ".codex/config.toml": `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
[model_providers.mock]
name = "Mock"
base_url = "${url}/v1"
wire_api = "responses"
requires_openai_auth = true
stream_max_retries = 0
`,
    },
  }),
  otherModel: { id: "gpt-6-sol", sent: "gpt-6-sol" },
  buildWriteCall: (path, text) => ({
    tool: "exec_command",
    input: {
      cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+${text}\n*** End Patch\nEND`,
    },
  }),
  buildReadCall: (path) => ({ tool: "exec_command", input: { cmd: `cat ${path}` } }),
  // Codex's system prompt instructs the model to request escalation for any command that is not read-only.
  buildShellCall: (cmd) => ({
    tool: "exec_command",
    input: { cmd, sandbox_permissions: "require_escalated", justification: "A step" },
  }),
  buildBoardCall: (tool, input) => ({ tool, input, namespace: "mcp__board" }),
};

const gemini: AgentAdapter = {
  name: "gemini",
  instructionsFile: "GEMINI.md",
  signInCommand: "gemini.js",
  supportsPdf: false,
  countsEveryCall: true,
  reportsCost: false,
  bin: "gemini",
  withKey: (key) => ({ user: { ".gemini/.env": `GEMINI_API_KEY=${key}\n` } }),
  createSetup: (url) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_MODEL: "gemini-2.5-pro" },
    user: {
      ".gemini/settings.json": toJson({
        ...OFFLINE_SETTINGS,
        security: { auth: { selectedType: "gemini-api-key" } },
      }),
    },
  }),
  otherModel: { id: "gemini-3.8-flash", sent: "gemini-3.8-flash" },
  buildWriteCall: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
  buildReadCall: (file_path) => ({ tool: "read_file", input: { file_path } }),
  buildShellCall: (command) => ({ tool: "run_shell_command", input: { command, description: "A step" } }),
  buildBoardCall: (tool, input) => ({ tool: `mcp_board_${tool}`, input }),
};

const OPENCODE_MODEL = {
  tool_call: true,
  cost: { input: 3, output: 15 },
  modalities: { input: ["text", "image", "pdf"], output: ["text"] },
  limit: { context: 200_000, output: 8000 },
};

const opencode: AgentAdapter = {
  name: "opencode",
  instructionsFile: "AGENTS.md",
  signInCommand: "auth login",
  supportsPdf: true,
  countsEveryCall: false,
  reportsCost: true,
  bin: "opencode",
  withKey: (key) => ({ user: { ".local/share/opencode/auth.json": toJson({ mock: { type: "api", key } }) } }),
  createSetup: (url) => ({
    env: {
      ...{ OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_DEFAULT_PLUGINS: "1" },
      npm_config_offline: "true",
    },
    user: {
      ".config/opencode/opencode.json": toJson({
        $schema: "https://opencode.ai/config.json",
        share: "disabled",
        model: "mock/first",
        enabled_providers: ["mock"],
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1` },
            models: { first: OPENCODE_MODEL, "second-model": OPENCODE_MODEL },
          },
        },
      }),
    },
  }),
  otherModel: { id: "mock/second-model", sent: "second-model" },
  buildWriteCall: (filePath, content) => ({ tool: "write", input: { filePath, content } }),
  buildReadCall: (filePath) => ({ tool: "read", input: { filePath } }),
  buildShellCall: (command) => ({ tool: "bash", input: { command, description: "A step" } }),
  buildBoardCall: (tool, input) => ({ tool: `board_${tool}`, input }),
};

const qwen: AgentAdapter = {
  ...gemini,
  name: "qwen",
  instructionsFile: "QWEN.md",
  signInCommand: "/auth",
  supportsPdf: false,
  countsEveryCall: true,
  reportsCost: false,
  bin: "qwen",
  withKey: (key) => ({ user: { ".qwen/.env": `MOCK_KEY=${key}\n` } }),
  createSetup: (url) => ({
    user: {
      ".qwen/settings.json": toJson({
        ...OFFLINE_SETTINGS,
        $version: 4,
        security: { auth: { selectedType: "openai" } },
        model: { name: "first" },
        modelProviders: {
          openai: ["first", "second-model"].map((id) => ({
            id,
            baseUrl: `${url}/v1`,
            envKey: "MOCK_KEY",
            generationConfig: { maxRetries: 0, modalities: { image: true } },
          })),
        },
      }),
    },
  }),
  otherModel: { id: "second-model(openai)", sent: "second-model" },
  buildBoardCall: claude.buildBoardCall,
};

const builtin: AgentAdapter = {
  name: "builtin",
  instructionsFile: "AGENTS.md",
  signInCommand: "agent setup builtin --key",
  supportsPdf: true,
  countsEveryCall: true,
  reportsCost: false,
  withKey: claude.withKey,
  createSetup: (url) => ({
    home: { "agents/builtin.md": `---\nprovider: anthropic\nmodel: first\nurl: ${url}\n---\n` },
  }),
  otherModel: { id: "second-model", sent: "second-model" },
  buildWriteCall: (path, content) => ({ tool: "write", input: { path, content } }),
  buildReadCall: (path) => ({ tool: "read", input: { path } }),
  buildShellCall: (command) => ({ tool: "shell", input: { command } }),
  buildBoardCall: claude.buildBoardCall,
};

export const AGENT_ADAPTERS = [claude, codex, gemini, opencode, qwen, builtin];
