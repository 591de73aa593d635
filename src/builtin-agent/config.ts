import { RequestError } from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";
import { MODEL_PROVIDERS, type ModelEndpoint, type ModelProvider, PROVIDER_NAMES } from "./providers.ts";

export interface BuiltinAgentConfig extends ModelEndpoint {
  providerName: string;
  provider: ModelProvider;
  stateDirectory: string;
  contextSize: number;
  /** The environment of shell commands: the agent's environment without its settings and API key. */
  commandEnvironment: NodeJS.ProcessEnv;
}

const AUTH_REQUIRED_CODE = -32000;
const SETTING_PREFIX = "MISSIONCTL_AGENT_";

const settingsSchema = z.object({
  MISSIONCTL_AGENT_PROVIDER: z.enum(PROVIDER_NAMES, `one of ${PROVIDER_NAMES.join(", ")}`),
  MISSIONCTL_AGENT_MODEL: z.string("the name of a model"),
  MISSIONCTL_AGENT_URL: z.url({ protocol: /^https?$/, error: "an http or https URL" }).optional(),
  MISSIONCTL_AGENT_STATE: z.string("a folder for saved sessions"),
  MISSIONCTL_AGENT_CONTEXT: z.coerce.number("a number of tokens").min(2000, "2000 tokens or more").optional(),
});

export function readConfig(environment: NodeJS.ProcessEnv): BuiltinAgentConfig {
  const nonEmptyVariables = Object.fromEntries(
    Object.entries(environment).filter(([, value]) => value?.trim()),
  );
  const { data: settings, error } = settingsSchema.safeParse(nonEmptyVariables);
  if (error)
    throw new Error(error.issues.map(({ path, message }) => `Set ${path.join()} to ${message}.`).join(" "));

  const providerName = settings.MISSIONCTL_AGENT_PROVIDER;
  const provider = MODEL_PROVIDERS[providerName];
  const keyVariables = ["MISSIONCTL_AGENT_KEY", ...provider.keyVariables];
  const key = keyVariables.map((name) => nonEmptyVariables[name]?.trim()).find(Boolean);
  const config: BuiltinAgentConfig = {
    providerName,
    provider,
    key,
    model: settings.MISSIONCTL_AGENT_MODEL,
    url: settings.MISSIONCTL_AGENT_URL && withApiPath(settings.MISSIONCTL_AGENT_URL, provider),
    stateDirectory: settings.MISSIONCTL_AGENT_STATE,
    contextSize: Math.floor(settings.MISSIONCTL_AGENT_CONTEXT ?? provider.contextSize),
    commandEnvironment: Object.fromEntries(
      Object.entries(environment).filter(
        ([name, value]) =>
          !name.startsWith(SETTING_PREFIX) && !keyVariables.includes(name) && value?.trim() !== key,
      ),
    ),
  };

  if (!key && provider.keyVariables.length > 0)
    throw createApiKeyError(config, `There is no API key for ${providerName}.`);
  // `fetch` would reject an invalid header value with an error message that contains the key.
  if (key && /[^ -~]/.test(key))
    throw createApiKeyError(config, "The API key has a line break or a stray character in it.");
  return config;
}

export function createApiKeyError(
  { providerName, provider, model, url }: BuiltinAgentConfig,
  cause: string,
): RequestError {
  const flags = `--provider ${providerName} --model ${model}${url ? ` --url ${url}` : ""} --key KEY`;
  const variable = provider.keyVariables[0] ?? "MISSIONCTL_AGENT_KEY";
  return new RequestError(
    AUTH_REQUIRED_CODE,
    `${cause} Run \`missionctl agent setup builtin ${flags}\`, or set ${variable}.`,
  );
}

function withApiPath(url: string, provider: ModelProvider): string {
  const { origin, pathname } = new URL(url);
  return origin + (pathname === "/" ? provider.apiPath : pathname);
}
