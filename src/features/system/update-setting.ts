import type { ParsedOperationInput } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { validateBindAddress } from "../../core/settings/addresses.ts";
import { resolveProject } from "../../engine/projects/projects.ts";
import type { NameSources } from "../../engine/tasks/decision-context.ts";
import { findSettingKey } from "../../storage/definitions/config.ts";
import { saveBrokerUrl } from "../workers/broker-address.ts";

/** Validates a setting against the rest of the home, and saves it. Returns all settings. */
export function updateSetting(deps: NameSources, { key: rawKey, value }: ParsedOperationInput<"config.set">) {
  const { config } = deps.store;
  const key = findSettingKey(rawKey);
  const text = String(value ?? "");
  if (key === "defaults.agent" && text) deps.agents.get(text);
  if (key === "defaults.project" && text) resolveProject(deps.store, text);
  const bindProblem = key === "server.bind" && validateBindAddress(text, config.settings["server.hosts"]);
  if (bindProblem) throw new DomainError("refused", bindProblem);
  return config.set(key ?? rawKey, key === "workers.nats" ? saveBrokerUrl(deps.store, text) : value);
}
