import type { JSONValue, LanguageModel } from "ai";

export interface ModelEndpoint {
  model: string;
  url: string | undefined;
  key: string | undefined;
}

export interface ModelProvider {
  /** The environment variables from which the API key is read if MISSIONCTL_AGENT_KEY is not set. */
  keyVariables: string[];
  /** The path appended to a base URL that has none. */
  apiPath: string;
  /** The default context size in tokens. An overestimate costs one rejected request, followed by compaction. */
  contextSize: number;
  supportsPdf: boolean;
  getOptions(model: string): Record<string, Record<string, JSONValue | undefined>>;
  connect(endpoint: ModelEndpoint): Promise<LanguageModel>;
}

export const PROVIDER_NAMES = ["anthropic", "openai", "google", "compatible"] as const;

export const MODEL_PROVIDERS: Record<(typeof PROVIDER_NAMES)[number], ModelProvider> = {
  anthropic: {
    keyVariables: ["ANTHROPIC_API_KEY"],
    apiPath: "/v1",
    contextSize: 200_000,
    supportsPdf: true,
    // Anthropic requires explicit cache control; the other providers cache a repeated prefix automatically.
    getOptions: () => ({ anthropic: { cacheControl: { type: "ephemeral" } } }),
    async connect({ model, url, key }) {
      const { createAnthropic } = await import("@ai-sdk/anthropic");
      return createAnthropic({ baseURL: url, apiKey: key })(model);
    },
  },
  openai: {
    keyVariables: ["OPENAI_API_KEY"],
    apiPath: "/v1",
    contextSize: 200_000,
    supportsPdf: true,
    // With `store` enabled, the saved conversation would reference items on OpenAI's servers, which expire.
    getOptions: () => ({ openai: { store: false } }),
    async connect({ model, url, key }) {
      const { createOpenAI } = await import("@ai-sdk/openai");
      return createOpenAI({ baseURL: url, apiKey: key })(model);
    },
  },
  google: {
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
    apiPath: "/v1beta",
    contextSize: 1_000_000,
    supportsPdf: true,
    // The same API serves other model families, which may not support `thinkingConfig`.
    getOptions: (model) => ({
      google: model.includes("gemini") ? { thinkingConfig: { includeThoughts: true } } : {},
    }),
    async connect({ model, url, key }) {
      const { createGoogle } = await import("@ai-sdk/google");
      return createGoogle({ baseURL: url, apiKey: key })(model);
    },
  },
  compatible: {
    // Empty, since a key issued by OpenAI must not be sent to an arbitrary server.
    keyVariables: [],
    apiPath: "/v1",
    contextSize: 32_000,
    supportsPdf: false,
    getOptions: () => ({}),
    async connect({ model, url, key }) {
      if (!url)
        throw new Error("Set MISSIONCTL_AGENT_URL to the model server, such as http://localhost:11434/v1.");
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      return createOpenAICompatible({ name: "compatible", baseURL: url, apiKey: key, includeUsage: true })(
        model,
      );
    },
  },
};
