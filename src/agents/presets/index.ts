import type { AgentPreset } from "../preset.ts";
import { claudePreset } from "./claude.ts";
import { codexPreset } from "./codex.ts";
import { geminiPreset } from "./gemini.ts";
import { opencodePreset } from "./opencode.ts";
import { qwenPreset } from "./qwen.ts";

/** Presets by name, in order of preference for the default agent. */
export const AGENT_PRESETS = new Map<string, AgentPreset>([
  ["claude", claudePreset],
  ["codex", codexPreset],
  ["gemini", geminiPreset],
  ["opencode", opencodePreset],
  ["qwen", qwenPreset],
  [
    "builtin",
    {
      title: "Built-in agent",
      providerVariables: [
        "ANTHROPIC_API_KEY",
        "OPENAI_API_KEY",
        "GEMINI_API_KEY",
        "GOOGLE_GENERATIVE_AI_API_KEY",
      ],
      program: "builtin-agent",
      supportsPdf: true,
      formatSignInHint: (_, name) => `Run \`missionctl agent setup ${name} --key KEY\``,
    },
  ],
  [
    "scripted",
    { title: "Scripted agent", providerVariables: [], program: "scripted-agent", resetsCostOnResume: true },
  ],
]);
