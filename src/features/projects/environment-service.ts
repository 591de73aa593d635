import type { ParsedOperationInput } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { MIN_SECRET_LENGTH } from "../../core/text/masking.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { SecretStore } from "../../storage/credentials/secrets.ts";
import type { Store } from "../../storage/store.ts";
import { assertNotInUse, getViewByName } from "./definition-guards.ts";

interface Dependencies {
  store: Store;
  views: ViewBuilder;
}

/** Sets and removes environments and their secrets. */
export class EnvironmentService {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  setEnvironment({ name, variables, secrets = {}, setup, copy }: ParsedOperationInput<"environment.set">) {
    const { environments, home } = this.deps.store;
    const [shortSecretName] =
      Object.entries(secrets).find(
        ([, value]) => value !== null && value.trim().length < MIN_SECRET_LENGTH,
      ) ?? [];
    if (shortSecretName)
      throw new DomainError(
        "invalid",
        `${shortSecretName} is under ${MIN_SECRET_LENGTH} characters, too short to be masked. Make it a variable.`,
      );

    const mergedVariables = Object.entries({ ...environments.get(name)?.variables, ...variables }).filter(
      ([, value]) => value !== null,
    );
    const changes = {
      variables: variables && (Object.fromEntries(mergedVariables) as Record<string, string>),
      setup: setup?.trim() === "" ? null : setup,
      copy,
    };
    environments.save(name, changes);
    for (const [secret, value] of Object.entries(secrets))
      new SecretStore(home, "environments", name).set(secret, value);
    // Secrets are stored outside the environment file, which may be unchanged.
    environments.changes.publish();
    return getViewByName("environment", this.deps.views.listEnvironmentViews(), name);
  }

  removeEnvironment({ name }: ParsedOperationInput<"environment.remove">) {
    getViewByName("environment", this.deps.views.listEnvironmentViews(), name);
    assertNotInUse(this.deps.store, "environment", name);
    new SecretStore(this.deps.store.home, "environments", name).clear();
    this.deps.store.environments.remove(name);
    return { name };
  }
}
