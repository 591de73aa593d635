const PROVIDER_PREFIXES = [
  ...[
    "ANTHROPIC",
    "OPENAI",
    "AZURE_OPENAI",
    "GEMINI",
    "GOOGLE_GENERATIVE_AI",
    "OPENROUTER",
    "XAI",
    "MISTRAL",
  ],
  ...["DEEPSEEK", "GROQ", "CEREBRAS", "TOGETHER", "FIREWORKS", "DEEPINFRA", "MOONSHOT", "MINIMAX", "ZHIPU"],
  ...[
    "ZAI",
    "MODELSCOPE",
    "DASHSCOPE",
    "COHERE",
    "PERPLEXITY",
    "AI_GATEWAY",
    "OLLAMA",
    "LMSTUDIO",
    "LITELLM",
  ],
];

/** The variables of the common model providers, for an agent that is not tied to one provider. */
export const COMMON_PROVIDER_VARIABLES = [
  ...PROVIDER_PREFIXES.map((prefix) => `${prefix}_*`),
  ...["GOOGLE_API_KEY", "AZURE_API_KEY", "AZURE_RESOURCE_NAME", "NVIDIA_API_KEY"],
];
