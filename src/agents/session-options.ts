/** Reads and sets a session's mode and model, through ACP config options or the legacy `session/set_*` methods. */
import type { ClientContext, NewSessionResponse } from "@agentclientprotocol/sdk/unstable";
import { AgentFailure } from "./agent-process.ts";

type SessionState = NewSessionResponse & {
  models?: { currentModelId?: string; availableModels?: { modelId: string; name: string }[] };
};

function findSelectOption(state: SessionState, category: "mode" | "model") {
  const option = state.configOptions?.find((candidate) => (candidate.category ?? candidate.id) === category);
  return option?.type === "select" ? option : undefined;
}

export function listSessionModels(state: SessionState): { id: string; name: string }[] {
  const option = findSelectOption(state, "model");
  if (!option)
    return (state.models?.availableModels ?? []).map(({ modelId, name }) => ({ id: modelId, name }));
  const modelOptions = option.options.flatMap((item) => ("options" in item ? item.options : item));
  return modelOptions.map(({ value, name }) => ({ id: value, name }));
}

export function getCurrentModelId(state: SessionState): string | undefined {
  return findSelectOption(state, "model")?.currentValue ?? state.models?.currentModelId;
}

/** Returns the display name of the session's initial model, or its ID if the agent lists no name. */
export function getCurrentModelName(state: SessionState): string | undefined {
  const currentModelId = getCurrentModelId(state);
  return listSessionModels(state).find(({ id }) => id === currentModelId)?.name ?? currentModelId;
}

async function setSessionModel(agent: ClientContext, state: SessionState, model: string): Promise<void> {
  const { sessionId } = state;
  const option = findSelectOption(state, "model");
  const availableModelIds = listSessionModels(state).map(({ id }) => id);
  const hint =
    availableModelIds.length > 0
      ? `It offers: ${availableModelIds.slice(0, 30).join(", ")}.`
      : "It offers no choice; clear its model.";
  const unavailableModelError = new AgentFailure(
    `The agent does not offer the model ${model}. ${hint}`,
    "",
    false,
  );
  if (availableModelIds.length === 0) throw unavailableModelError;
  const pendingRequest = option
    ? agent.request("session/set_config_option", { sessionId, configId: option.id, value: model })
    : agent.request("session/set_model", { sessionId, modelId: model });
  await pendingRequest.catch(() => {
    throw unavailableModelError;
  });
}

export async function applySessionOptions(
  agent: ClientContext,
  state: SessionState,
  requestedOptions: { mode: string | undefined; model: string | null },
): Promise<void> {
  const { sessionId } = state;
  const { mode, model } = requestedOptions;
  if (model) await setSessionModel(agent, state, model);
  if (!mode) return;
  // An error here must fail the run: in another mode the agent might not request permission.
  const option = findSelectOption(state, "mode");
  if (option)
    await agent.request("session/set_config_option", { sessionId, configId: option.id, value: mode });
  else await agent.request("session/set_mode", { sessionId, modeId: mode });
}
