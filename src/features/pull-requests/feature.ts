import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Feature } from "../../engine/feature.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import type { Store } from "../../storage/store.ts";
import { GitHubAccount } from "./github-account.ts";
import { connectGitHub, disconnectGitHub, getGitHubView } from "./github-connection.ts";
import { returnPullRequestComments } from "./pull-request-comments.ts";
import { PullRequestWatcher } from "./pull-request-watcher.ts";
import { getPullRequestView, openPullRequest } from "./pull-requests.ts";

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  runs: ActiveRuns;
  views: ViewBuilder;
}

/** The GitHub account and the pull requests of tasks. GitHub's client library is loaded on first use. */
export function createPullRequestsFeature(engineDeps: Dependencies) {
  const { runtime, views } = engineDeps;
  const github = new GitHubAccount(engineDeps);
  const watcher = new PullRequestWatcher({ ...engineDeps, github });
  const deps = { ...engineDeps, github, watcher };
  return {
    services: { github, watcher },
    handlers: {
      "github.show": () => getGitHubView(deps),
      "github.connect": (input) => connectGitHub(deps, input),
      "github.disconnect": () => disconnectGitHub(deps),
      "pull.open": async (input) => views.toTaskView(await openPullRequest(deps, input)),
      "pull.show": ({ id }) => getPullRequestView(deps, id),
      "pull.return": async (input, { actor }) =>
        views.toTaskView(await returnPullRequestComments(deps, input, actor)),
    },
    start: (disposables) => runtime.runSafely(() => watcher.start(disposables)),
  } satisfies Feature;
}
