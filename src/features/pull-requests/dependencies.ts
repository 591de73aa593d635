import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import type { Store } from "../../storage/store.ts";
import type { GitHubAccount } from "./github-account.ts";
import type { PullRequestWatcher } from "./pull-request-watcher.ts";

export interface PullRequestDependencies {
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  runs: ActiveRuns;
  views: ViewBuilder;
  github: GitHubAccount;
  watcher: PullRequestWatcher;
}
