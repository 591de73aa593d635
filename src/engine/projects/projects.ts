import { globSync, readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { parseEnv } from "node:util";
import { DomainError } from "../../core/errors/domain-error.ts";
import { createUnknownNameError } from "../../core/lifecycle/references.ts";
import type { Task } from "../../core/task/task.ts";
import { findLikelySecrets } from "../../core/text/masking.ts";
import { GitRepository } from "../../git/repository.ts";
import { getInheritedVariables } from "../../sandbox/environment.ts";
import { SecretStore } from "../../storage/credentials/secrets.ts";
import { expandTilde } from "../../storage/files/home.ts";
import type { Store } from "../../storage/store.ts";

export function resolveProject(store: Store, name: string | null) {
  if (!name) throw new DomainError("refused", "The task has no project to work in. Choose one, then retry.");
  const project = store.projects.get(name);
  if (!project) throw createUnknownNameError("project", name, store.projects.listNames());
  if (!project.path)
    throw new DomainError("refused", `${project.file} has no \`path\` line. Add the project's folder there.`);
  const path = resolve(store.home.root, expandTilde(project.path));
  const shadow = store.home.resolvePath("shadows", `${name}.git`);
  return { ...project, path, shadow, repository: new GitRepository(path, shadow) };
}

export function findDefaultProject(store: Store): string | null {
  const names = store.projects.listNames();
  const configuredName = store.config.settings["defaults.project"];
  return names.find((name) => name === configuredName) ?? (names.length === 1 ? (names[0] ?? null) : null);
}

/** Returns the likely secrets in the `.env` files that are copied into each worktree, where an agent may print them. */
function readCopiedSecrets(store: Store, project: string | null, patterns: string[]): string[] {
  if (patterns.length === 0 || !store.projects.get(project)?.path) return [];
  const cwd = resolveProject(store, project).path;
  return globSync(patterns, { cwd, exclude: (path) => basename(path) === "node_modules" })
    .map((path) => resolve(cwd, path))
    .filter(
      (file) =>
        /(^|\.)env(\.|rc$|$)/.test(basename(file)) && statSync(file, { throwIfNoEntry: false })?.isFile(),
    )
    .flatMap((file) => findLikelySecrets(parseEnv(readFileSync(file, "utf8")) as Record<string, string>));
}

/** Returns the environment variables and setup command of a task or schedule, and the secrets to mask in its output. */
export function resolveEnvironment(store: Store, owner: Pick<Task, "environment" | "project">) {
  const name = owner.environment ?? store.projects.get(owner.project)?.environment;
  const environment = store.environments.get(name ?? null);
  if (name && !environment) throw createUnknownNameError("environment", name, store.environments.listNames());
  const storedSecrets = name ? new SecretStore(store.home, "environments", name).read() : {};
  const variables = { ...environment?.variables, ...storedSecrets };
  const secrets = [
    ...Object.values(storedSecrets),
    ...findLikelySecrets({ ...getInheritedVariables(), ...variables }),
    ...readCopiedSecrets(store, owner.project, environment?.copy ?? []),
  ];
  return { variables, secrets, setup: environment?.setup ?? null };
}
