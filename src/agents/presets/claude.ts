import { homedir } from "node:os";
import { join } from "node:path";
import type { AgentPreset } from "../preset.ts";

/** `ask` rules take precedence over every `allow` rule in the user's settings, a skill or a sub-agent. */
const PERMISSION_REQUIRED_TOOLS = [
  "Bash",
  "Edit",
  "Write",
  "NotebookEdit",
  "Read",
  "Glob",
  "Grep",
  "WebFetch",
  "WebSearch",
];

/**
 * An allowlist: tools added by a later Claude Code version stay disabled until they are verified to request permission.
 */
const ENABLED_TOOLS = [
  ...PERMISSION_REQUIRED_TOOLS,
  "Agent",
  "Skill",
  "AskUserQuestion",
  "TodoWrite",
  "TaskStop",
];

export const claudePreset: AgentPreset = {
  title: "Claude Code",
  providerVariables: [
    ...["ANTHROPIC_*", "CLAUDE_*", "OTEL_*", "MCP_*", "DISABLE_*", "ENABLE_*", "MAX_*_TOKENS"],
    ...["API_TIMEOUT_MS", "BASH_*_TIMEOUT_MS", "BASH_MAX_OUTPUT_LENGTH", "USE_BUILTIN_RIPGREP"],
  ],
  package: { name: "@agentclientprotocol/claude-agent-acp", version: "0.119.2", bin: "claude-agent-acp" },
  getVariables: ({ variables }) => ({
    // By default, Claude Code retries a rate-limited request for minutes without any output.
    CLAUDE_CODE_MAX_RETRIES: variables.CLAUDE_CODE_MAX_RETRIES ?? "6",
    DISABLE_AUTOUPDATER: "1",
    // Claude Code does not report a command's working directory, so each command must start in the worktree, as the
    // policy assumes.
    CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1",
    // A run ends with its turn, so background tasks are disabled.
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
  }),
  getDirectories: ({ CLAUDE_CONFIG_DIR }) => [
    {
      path: CLAUDE_CONFIG_DIR ?? join(homedir(), ".claude"),
      settings: ["settings.json", ".claude.json", "CLAUDE.md", "rules", "skills", "agents", "commands"],
      credentials: [".credentials.json"],
    },
  ],
  sessionMeta: {
    claudeCode: {
      options: {
        tools: ENABLED_TOOLS,
        allowedTools: ["mcp__board"],
        // Repository settings can specify commands to run through hooks, MCP servers, an API key helper or variables.
        settingSources: ["user"],
        strictMcpConfig: true,
        // Claude Code would otherwise read any file named after an @ in a prompt, and a prompt can quote repository
        // content.
        verbatimPrompts: true,
        settings: {
          // An isolated sub-agent would run outside the directory against which the policy evaluates its commands.
          permissions: { ask: PERMISSION_REQUIRED_TOOLS, deny: ["Agent(isolation:*)"] },
          disableAllHooks: true,
          disableSkillShellExecution: true,
          // Claude Code's own sandbox would otherwise run commands without requesting permission.
          sandbox: { autoAllowBashIfSandboxed: false },
        },
      },
    },
  },
  listSkippedInstructionFiles: () => ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
  mode: "default",
  supportsPdf: true,
  formatSignInHint: (program) => `Run \`${program} --cli auth login\``,
};
