/**
 * Stores and resolves the broker's address. A URL with a password is stored in `secrets/`, because `config.yaml` may be
 * shared.
 */

import { existsSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { BrokerAddress } from "../../runner/remote/broker.ts";
import { stripUrlCredentials } from "../../runner/remote/shared.ts";
import { writeFile } from "../../storage/files/disk.ts";
import { expandTilde } from "../../storage/files/home.ts";
import type { Store } from "../../storage/store.ts";

function getSecretFilePath(store: Store): string {
  return store.home.resolvePath("secrets", "nats-url");
}

/**
 * Stores `url` as a secret if it contains a password. Returns the URL without the password, for the `workers.nats`
 * setting.
 */
export function saveBrokerUrl(store: Store, url: string): string {
  if (url && !/^(nats|tls):\/\/./.test(url))
    throw new DomainError(
      "invalid",
      "Give the broker's address in full, such as nats://host:4222 or tls://host:4222.",
    );
  if (url === stripUrlCredentials(url)) rmSync(getSecretFilePath(store), { force: true });
  else writeFile(getSecretFilePath(store), url);
  return stripUrlCredentials(url);
}

/**
 * Uses the stored password only if the stored URL matches `workers.nats`, so that the password is never sent to another
 * address.
 */
function readBrokerUrl(store: Store): string | null {
  const url = store.config.settings["workers.nats"];
  const fullUrl =
    url && existsSync(getSecretFilePath(store)) ? readFileSync(getSecretFilePath(store), "utf8") : "";
  return stripUrlCredentials(fullUrl) === url ? fullUrl : url;
}

export function resolveBrokerAddress(store: Store): BrokerAddress | null {
  const { home, config } = store;
  const url = readBrokerUrl(store);
  const resolveFilePath = (path: string | null) => path && resolve(home.root, expandTilde(path));
  if (!url) return null;
  return {
    url,
    credentials: resolveFilePath(config.settings["workers.credentials"]),
    caFile: resolveFilePath(config.settings["workers.ca"]),
  };
}

/**
 * Throws if `config.yaml` contains the password, or a non-loopback broker has no authentication and `workers.allowOpen`
 * is off. Any broker client can claim jobs, which include code and secrets.
 */
export function assertBrokerSecured(store: Store, { url, credentials }: BrokerAddress): void {
  const { settings } = store.config;
  if (settings["workers.nats"] !== stripUrlCredentials(url))
    throw new DomainError(
      "refused",
      "config.yaml holds the broker's password, and may be shared. Give the address with `missionctl config set workers.nats URL`, which keeps it in secrets/.",
    );
  const isLoopback = /^(\w+:\/\/)?(localhost|127(\.\d+){3}|\[::1\])(:\d+)?\/?$/.test(url);
  if (credentials || url !== stripUrlCredentials(url) || isLoopback || settings["workers.allowOpen"]) return;
  throw new DomainError(
    "refused",
    `With no password, anyone who reaches ${url} could take your code and secrets. Give the address as nats://user:password@host, or set workers.credentials. On a network that you trust, turn on workers.allowOpen.`,
  );
}
