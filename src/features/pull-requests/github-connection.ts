/** Connects and disconnects the GitHub account, and finds the projects that have a repository on its host. */

import type { ParsedOperationInput } from "../../contract/index.ts";
import type { ProjectView } from "../../contract/views/projects.ts";
import type { GitHubView } from "../../contract/views/pull-requests.ts";
import { resolveProject } from "../../engine/projects/projects.ts";
import type { GitRepository } from "../../git/repository.ts";
import { isHostServedByApi, parseRepository } from "../../integrations/github/repository.ts";
import type { PullRequestDependencies } from "./dependencies.ts";
import type { GitHubAccount } from "./github-account.ts";

type Dependencies = Pick<PullRequestDependencies, "feed" | "store" | "views" | "github" | "watcher">;

/** Returns the project's remote if it refers to a repository on the connected GitHub host, otherwise null. */
export async function findGitHubRemote(github: GitHubAccount, repository: GitRepository) {
  const remote = repository.shadowPath ? null : await repository.findDefaultRemote().catch(() => null);
  if (!remote) return null;
  const { api } = github.getCredentials();
  // Try the remote URL as configured, then with `insteadOf` rewrites applied.
  for (const args of [
    ["config", "--get", `remote.${remote}.url`],
    ["remote", "get-url", "--", remote],
  ]) {
    const { host, ...parsed } = parseRepository((await repository.git.tryRun(args)) ?? "") ?? { host: null };
    if (host && "owner" in parsed && isHostServedByApi(api, host)) return { remote, ...parsed };
  }
  return null;
}

export async function getGitHubView(deps: Dependencies): Promise<GitHubView> {
  const { github, watcher } = deps;
  const { api, from, login } = github.getCredentials();
  const listProjectRepositories = async ({ name, path }: ProjectView) => {
    const remote = path ? await findGitHubRemote(github, resolveProject(deps.store, name).repository) : null;
    return remote ? [{ project: name, repository: `${remote.owner}/${remote.repo}` }] : [];
  };
  const projects = (await Promise.all(deps.views.listProjectViews().map(listProjectRepositories))).flat();
  return { api, from, login, problem: watcher.problem, projects };
}

function handleTokenChange(deps: Dependencies): Promise<GitHubView> {
  deps.watcher.reset();
  deps.feed.invalidateQueries("github.show", "pull.show");
  return getGitHubView(deps);
}

export async function connectGitHub(
  deps: Dependencies,
  { token, api }: ParsedOperationInput<"github.connect">,
): Promise<GitHubView> {
  await deps.github.connect(token, api);
  return handleTokenChange(deps);
}

export function disconnectGitHub(deps: Dependencies): Promise<GitHubView> {
  deps.github.disconnect();
  return handleTokenChange(deps);
}
