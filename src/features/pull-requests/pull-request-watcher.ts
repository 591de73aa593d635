import type { PullComment } from "../../contract/views/pull-requests.ts";
import { KeyedQueue } from "../../core/async/keyed-queue.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { isMerged, type Task } from "../../core/task/task.ts";
import type { PullRequest } from "../../core/task/task-schemas.ts";
import { HOUR_MS } from "../../core/time/durations.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { isCommitInPull, type PullSnapshot, readPull } from "../../integrations/github/pulls.ts";
import { isHostServedByApi, parseRepository } from "../../integrations/github/repository.ts";
import { createResponseCache } from "../../integrations/github/response-cache.ts";
import { ServiceError } from "../../integrations/http.ts";
import { listTasksWithOpenPulls } from "../../storage/index/pull-request-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { GitHubAccount } from "./github-account.ts";

const POLL_INTERVAL_MS = 30_000;
/** A task that has been unchanged for this long is polled only once every `IDLE_POLL_DIVISOR` rounds. */
const IDLE_THRESHOLD_MS = HOUR_MS;
const IDLE_POLL_DIVISOR = 10;
const ERROR_BACKOFF_MS = 120_000;

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  github: GitHubAccount;
}

export function listNewComments({ comments }: PullSnapshot, { settled }: PullRequest): PullComment[] {
  return comments.filter(({ id }) => !settled.includes(id));
}

/** Polls GitHub to keep the pull request state of each task current. */
export class PullRequestWatcher {
  /** The last error of the latest polling round, or null if every pull request was read. */
  problem: string | null = null;
  private readonly deps: Dependencies;
  private readonly cache = createResponseCache();
  private readonly queue = new KeyedQueue();
  private readonly abortController = new AbortController();
  private backoffUntil = 0;
  private pollCount = 0;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  start(disposables: AsyncDisposableStack): void {
    const stopPolling = this.deps.runtime.startPolling(POLL_INTERVAL_MS, () => this.pollOpenPullRequests(), {
      immediate: true,
    });
    // The pending poll is not awaited: it may be in a rate limit delay, and it records nothing after the abort.
    disposables.defer(() => void stopPolling());
    disposables.defer(() =>
      this.abortController.abort(new ServiceError("The server is stopping. Try again once it is back.")),
    );
  }

  /** Clears the response cache, the backoff and `problem`. Called when the token changes. */
  reset(): void {
    this.cache.clear();
    this.backoffUntil = 0;
    this.problem = null;
  }

  /**
   * Fetches the pull request of task `id` and records any changes. `containsWork` is true if the pull request contains
   * the task's latest commit.
   */
  refreshPullRequest(id: string): Promise<PullSnapshot & { containsWork: boolean }> {
    return this.queue.add(id, async () => {
      const { signal } = this.abortController;
      signal.throwIfAborted();
      const { pullRequest, saved } = this.deps.tasks.get(id);
      if (!pullRequest) throw new DomainError("refused", `${id} has no pull request. Open one first.`);
      const repository = this.resolveRepository(pullRequest);
      const client = await this.deps.github.createClient({
        cache: this.cache,
        signal,
        maxRateLimitWaitMs: 3000,
      });
      const pull = await readPull(client, repository, pullRequest.number);
      const workCommit = saved?.commit ?? pull.head;
      const containsWork =
        pull.head === workCommit ||
        (await isCommitInPull(client, repository, pullRequest.number, workCommit));
      signal.throwIfAborted();
      const task = this.deps.tasks.get(id);
      if (task.pullRequest?.url === pullRequest.url)
        this.recordChanges(task, task.pullRequest, pull, containsWork ? workCommit : pull.head);
      return { ...pull, containsWork };
    });
  }

  private resolveRepository({ url }: PullRequest) {
    const { api } = this.deps.github.getCredentials();
    const { host, ...repository } = parseRepository(url) ?? { host: null, owner: "", repo: "" };
    if (host && isHostServedByApi(api, host)) return repository;
    throw new DomainError(
      "refused",
      `${url} is not on the GitHub that is connected, ${api}. Connect that one.`,
    );
  }

  private recordChanges(task: Task, previous: PullRequest, pull: PullSnapshot, workCommit: string): void {
    const { tasks } = this.deps;
    const countChecks = (expected: string) => pull.checks.filter(({ result }) => result === expected).length;
    const pullRequest: PullRequest = {
      ...previous,
      state: pull.state,
      checks: {
        passed: countChecks("passed"),
        failed: countChecks("failed"),
        pending: countChecks("pending"),
      },
      comments: listNewComments(pull, previous).length,
    };
    // Record the merge first, because polling stops once the recorded state is `merged`.
    if (pull.state === "merged" && previous.state !== "merged" && !isMerged(task)) {
      tasks.logEvent(task.id, {
        type: "merged",
        merge: { work: workCommit, into: pull.base, how: "outside", commit: null },
      });
    }
    if (JSON.stringify(pullRequest) === JSON.stringify(previous)) return;
    tasks.logEvent(task.id, { type: "pull-request", pullRequest });
    this.deps.feed.invalidateQueries("pull.show");
  }

  private async pollOpenPullRequests(): Promise<void> {
    const now = this.deps.runtime.now().getTime();
    if (this.abortController.signal.aborted || now < this.backoffUntil) return;
    const includesIdleTasks = this.pollCount++ % IDLE_POLL_DIVISOR === 0;
    const dueTasks = listTasksWithOpenPulls(this.deps.store.queries).filter(
      ({ updatedAt }) => includesIdleTasks || now - Date.parse(updatedAt) < IDLE_THRESHOLD_MS,
    );
    if (dueTasks.length === 0) return;
    let problem: string | null = null;
    for (const { id } of dueTasks) {
      try {
        this.deps.github.assertConnected();
        await this.refreshPullRequest(id);
      } catch (error) {
        if (this.abortController.signal.aborted) return;
        problem = `${id}: ${getErrorMessage(error)}`;
        if (!(error instanceof ServiceError && (error.isTransient || error.status === 401))) continue;
        this.backoffUntil = this.deps.runtime.now().getTime() + (error.waitMs ?? ERROR_BACKOFF_MS);
        break;
      }
    }
    if (problem !== this.problem) this.deps.feed.invalidateQueries("github.show");
    this.problem = problem;
  }
}
