import type { AgentRegistry } from "../../agents/registry.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { Store } from "../../storage/store.ts";
import type { GitHubAccount } from "../pull-requests/github-account.ts";

export interface TransferDependencies {
  feed: ChangeFeed;
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
  github: GitHubAccount;
}
