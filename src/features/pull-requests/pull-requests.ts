/** Opens a task's pull request and builds its view. */

import type { ParsedOperationInput } from "../../contract/index.ts";
import type { PullView } from "../../contract/views/pull-requests.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { isPullRequestOpen } from "../../core/task/pull-request.ts";
import { isMerged, type Task } from "../../core/task/task.ts";
import { isInProgressStatus } from "../../core/task/vocabulary.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import { resolveProject } from "../../engine/projects/projects.ts";
import { buildPullDescription, neutralizeMarkup } from "../../integrations/github/pull-description.ts";
import { openPull } from "../../integrations/github/pulls.ts";
import { parseRepository } from "../../integrations/github/repository.ts";
import { truncateText } from "../../integrations/http.ts";
import type { PullRequestDependencies } from "./dependencies.ts";
import { findGitHubRemote } from "./github-connection.ts";
import { listNewComments } from "./pull-request-watcher.ts";

const EMPTY_CHECK_COUNTS = { passed: 0, failed: 0, pending: 0 };

async function resolvePullRequestTarget(deps: Pick<PullRequestDependencies, "store" | "github">, task: Task) {
  const { id, workspace } = task;
  if (!workspace || !task.saved?.stat.files)
    throw new DomainError("refused", `${id} has no changes to propose.`);
  if (!task.newBranch) {
    throw new DomainError(
      "refused",
      `${id} worked on ${workspace.branch} itself, and has no branch to propose.`,
    );
  }
  const { repository } = resolveProject(deps.store, task.project);
  const gitHubRemote = workspace.inShadow ? null : await findGitHubRemote(deps.github, repository);
  if (!gitHubRemote) {
    const { host } = new URL(deps.github.getCredentials().api);
    throw new DomainError(
      "refused",
      `${task.project} has no remote on ${host.replace(/^api\./, "")}. Add one as origin, or connect your Enterprise server.`,
    );
  }
  const prefix = `${gitHubRemote.remote}/`;
  const base = workspace.base.startsWith(prefix) ? workspace.base.slice(prefix.length) : workspace.base;
  return {
    ...gitHubRemote,
    repository,
    workspace,
    base,
    title: truncateText(neutralizeMarkup(task.title), 256),
  };
}

export async function getPullRequestView(deps: PullRequestDependencies, id: string): Promise<PullView> {
  const { github, watcher } = deps;
  if (deps.tasks.get(id).pullRequest) github.assertConnected();
  const pull = deps.tasks.get(id).pullRequest && (await watcher.refreshPullRequest(id));
  const task = deps.tasks.get(id);
  const { pullRequest } = task;
  const canOpen =
    !pull || (!isPullRequestOpen(task.pullRequest) && (pull.state === "closed" || !pull.containsWork));
  // An existing pull request is shown even if a new pull request cannot be opened.
  const target = canOpen
    ? await resolvePullRequestTarget(deps, task).catch((error) => (pull ? null : Promise.reject(error)))
    : null;
  return {
    pullRequest,
    checks: pull?.checks ?? [],
    comments: pull && pullRequest ? listNewComments(pull, pullRequest) : [],
    hasUnpushed: pull ? !pull.containsWork : false,
    preview: target && {
      repository: `${target.owner}/${target.repo}`,
      branch: target.workspace.branch,
      base: target.base,
      title: target.title,
      body: buildPullDescription(task, target),
    },
  };
}

/**
 * Throws `needs_confirmation` if the base has commits that `remote` lacks, because pushing the task's branch would also
 * publish them.
 */
async function assertBaseIsPushed({
  repository,
  remote,
  workspace,
}: Awaited<ReturnType<typeof resolvePullRequestTarget>>) {
  const revListArgs = ["rev-list", "--count", workspace.baseCommit, "--not", `--remotes=${remote}`];
  const unpushedCount = Number(await repository.git.run(revListArgs));
  if (unpushedCount === 0) return;
  throw new DomainError(
    "needs_confirmation",
    `This work is built on ${pluralize(unpushedCount, "commit")} that ${remote} does not have, and the push would publish that too. Go ahead?`,
  );
}

export async function openPullRequest(
  deps: PullRequestDependencies,
  input: ParsedOperationInput<"pull.open">,
): Promise<Task> {
  const { id } = input;
  const { tasks, github, watcher } = deps;
  github.assertConnected();
  const requestedRepository = input.repository === undefined ? undefined : parseRepository(input.repository);
  if (requestedRepository === null) throw new DomainError("invalid", "Name the repository as OWNER/NAME.");
  if (isInProgressStatus(tasks.get(id).status) && tasks.get(id).run) {
    throw new DomainError("refused", `${id} is being worked on. Wait for it to deliver, or stop it.`);
  }
  await deps.runs.syncWorktreeChanges(id);
  // The pull request may have been merged or closed since the last poll.
  if (isPullRequestOpen(tasks.get(id).pullRequest)) await watcher.refreshPullRequest(id);
  const task = tasks.get(id);
  if (task.pullRequest?.state === "merged" && isMerged(task)) {
    throw new DomainError("refused", `The work of ${id} is merged already, by ${task.pullRequest.url}.`);
  }
  const target = await resolvePullRequestTarget(deps, task);
  const { branch } = target.workspace;
  if (!input.confirm) await assertBaseIsPushed(target);
  await target.repository.push(target.remote, branch).catch((error) => {
    const hint = /\[rejected\]/.test(getErrorMessage(error))
      ? "It has commits there that the task lacks. Pull them in its worktree, then try again."
      : getErrorMessage(error);
    throw new DomainError("refused", `${branch} was not pushed to ${target.remote}. ${hint}`);
  });
  if (isPullRequestOpen(task.pullRequest)) {
    tasks.logEvent(id, { type: "notice", text: `Pushed ${branch} to ${target.remote}` });
  } else {
    const { owner, repo } = requestedRepository ?? target;
    const createdPull = await openPull(
      await github.createClient(),
      { owner, repo },
      {
        headOwner: target.owner,
        branch,
        base: input.base ?? target.base,
        title: input.title ?? target.title,
        body: buildPullDescription(task, { owner, repo }),
        draft: input.draft ?? false,
      },
    );
    const pullRequest = { ...createdPull, checks: EMPTY_CHECK_COUNTS, comments: 0, settled: [] };
    tasks.logEvent(id, { type: "pull-request", pullRequest });
  }
  deps.feed.invalidateQueries("pull.show");
  return tasks.get(id);
}
