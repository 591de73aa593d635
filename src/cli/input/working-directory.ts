/** Resolves command input against the shell's working directory, which differs from the server's. */
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { ApiClient } from "../../contract/client.ts";
import type { OperationName } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { expandTilde } from "../../storage/files/home.ts";

const OPERATIONS_WITH_PATH: OperationName[] = ["project.add", "project.edit", "knowledge.add"];

/** For each operation that creates a resource, the field that defaults to the working directory's project. */
const INFERRED_PROJECT_FIELDS: Partial<Record<OperationName, string>> = {
  "task.add": "project",
  "mission.add": "project",
  "schedule.add": "project",
  "compare.add": "project",
  "brief.read": "project",
  import: "defaultProject",
};

export function toAbsolutePath(path: unknown): string {
  return resolve(expandTilde(String(path)));
}

const toRealPath = (path: string) => (existsSync(path) ? realpathSync(path) : path);

/**
 * Returns the name of the innermost project that contains `startDirectory`. A git worktree maps to its repository's
 * project.
 */
async function findProjectByPath(client: ApiClient, startDirectory: string): Promise<string | undefined> {
  const { items } = await client.call("project.list", {});
  const names = new Map(items.map(({ path, name }) => [toRealPath(path), name]));
  for (
    let directory = toRealPath(startDirectory);
    directory !== dirname(directory);
    directory = dirname(directory)
  ) {
    const dotGitPath = join(directory, ".git");
    const dotGitContent = statSync(dotGitPath, { throwIfNoEntry: false })?.isFile()
      ? readFileSync(dotGitPath, "utf8")
      : "";
    const repository = /^gitdir: (.+)\/\.git\/worktrees\//.exec(dotGitContent)?.[1];
    const name =
      names.get(directory) ?? names.get(repository ? toRealPath(resolve(directory, repository)) : "");
    if (name) return name;
  }
}

/** Resolves a path, as in `--project .`, to a project name. No project name starts with `.`, `/` or `~`. */
async function resolveProjectName(client: ApiClient, rawValue: unknown): Promise<unknown> {
  if (Array.isArray(rawValue)) return Promise.all(rawValue.map((item) => resolveProjectName(client, item)));
  if (typeof rawValue !== "string" || !/^[./~]/.test(rawValue)) return rawValue;
  const name = await findProjectByPath(client, toAbsolutePath(rawValue));
  if (name) return name;
  throw new DomainError(
    "not_found",
    `${toAbsolutePath(rawValue)} is in no project. Add it with \`missionctl project add ${rawValue}\`.`,
  );
}

export async function applyWorkingDirectory(
  client: ApiClient,
  name: OperationName,
  input: Record<string, unknown>,
): Promise<void> {
  if (input.path && OPERATIONS_WITH_PATH.includes(name)) input.path = toAbsolutePath(input.path);
  if (input.project) input.project = await resolveProjectName(client, input.project);
  const field = INFERRED_PROJECT_FIELDS[name];
  // A child task or mission operation inherits the project of its parent.
  if (field && input.project === undefined && !input.parent && !input.mission)
    input[field] = await findProjectByPath(client, process.cwd());
}
