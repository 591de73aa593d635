import { setTimeout as sleep } from "node:timers/promises";
import { AgentRegistry, type BundledCommandResolver } from "../agents/registry.ts";
import { EventBus } from "../core/async/event-bus.ts";
import type { Runner } from "../runner/runner.ts";
import type { Home } from "../storage/files/home.ts";
import { Store } from "../storage/store.ts";
import { AdmissionControl } from "./admission/admission-control.ts";
import { BudgetService } from "./budgets/budget-service.ts";
import { TaskCommandService } from "./commands/task-command-service.ts";
import { Dispatcher } from "./dispatch/dispatcher.ts";
import { ChangeFeed } from "./events/change-feed.ts";
import type { Feature } from "./feature.ts";
import { HookRegistry } from "./hooks/hooks.ts";
import { ActiveRuns } from "./runs/active-runs.ts";
import { Runtime, type RuntimeOptions } from "./runtime/runtime.ts";
import { TaskService } from "./tasks/task-service.ts";
import { startPublishing } from "./views/publisher.ts";
import { ViewBuilder } from "./views/view-builder.ts";
import { WorkspaceService } from "./workspaces/workspace-service.ts";

const SHUTDOWN_TIMEOUT_MS = 3000;

export interface EngineOptions extends Omit<RuntimeOptions, "homeRoot"> {
  home: Home;
  runner: Runner;
  ownProgram: BundledCommandResolver;
}

/** Constructs the engine's services. Each depends only on those above it. */
function createServices({ home, runner, ownProgram, ...options }: EngineOptions) {
  const runtime = new Runtime({ ...options, homeRoot: home.root });
  const bus = new EventBus(runtime.logError);
  const hooks = new HookRegistry();
  const feed = new ChangeFeed();
  const store: Store = new Store({
    home,
    bus,
    now: () => runtime.now(),
    // The one reference to services below: the store passes edits that it finds on disk up to the lifecycle.
    manualEditPolicy: {
      decideManualEdit: (task, edit) => tasks.decideManualEdit(task, edit),
      isWritableByAgent: () => runs.hasUnconfinedRun(),
    },
  });
  const agents = new AgentRegistry(store, bus, ownProgram);
  const budgets = new BudgetService({ runtime, store });
  const admission = new AdmissionControl({ runtime, bus, hooks, store, agents, budgets });
  const tasks: TaskService = new TaskService({ store, agents, admission });
  const workspaces = new WorkspaceService({ bus, runner, store, tasks });
  const runs: ActiveRuns = new ActiveRuns({ runtime, runner, store, workspaces });
  const base = {
    runtime,
    bus,
    hooks,
    feed,
    runner,
    store,
    agents,
    budgets,
    admission,
    tasks,
    workspaces,
    runs,
  };
  return {
    ...base,
    dispatcher: new Dispatcher(base),
    views: new ViewBuilder(base),
    commands: new TaskCommandService(base),
  };
}

/** What every task needs, and the lifetime of the features around it. Only the composition root uses this class. */
export class Engine {
  readonly services: ReturnType<typeof createServices>;
  readonly features: Feature[] = [];
  private readonly pendingCommands = new Set<Promise<unknown>>();
  /** Clean-ups of the engine's own, which run after all runs, features and commands have stopped. */
  private readonly disposables = new AsyncDisposableStack();
  private readonly featureDisposables: AsyncDisposableStack[] = [];

  constructor(options: EngineOptions) {
    this.services = createServices(options);
    const { runtime, store, admission } = this.services;
    this.disposables.defer(() => store.close());
    this.disposables.defer(() => runtime.close());
    this.disposables.defer(() => admission.stop());
  }

  /** Registers the hooks of `feature`, and starts and stops it with the engine. Must be called before `start()`. */
  addFeature(feature: Feature): void {
    this.features.push(feature);
    this.services.hooks.register(feature.hooks ?? {});
  }

  /** Tracks `command` so that `close()` waits for it, up to `SHUTDOWN_TIMEOUT_MS`. */
  trackCommand<Result>(command: Promise<Result>): Promise<Result> {
    this.pendingCommands.add(command);
    return command.finally(() => this.pendingCommands.delete(command));
  }

  /** Syncs the store with the files and starts all work. `url` is the address at which agents call the board's tools. */
  start(url: string): void {
    const { runtime, store, dispatcher, hooks } = this.services;
    runtime.url = url;
    store.syncAll();
    this.disposables.use(startPublishing(this.services));
    this.disposables.defer(() => hooks.getRemoteExecutor().close());
    dispatcher.start();
    for (const feature of this.features) {
      const disposables = new AsyncDisposableStack();
      this.featureDisposables.push(disposables);
      feature.start?.(disposables);
    }
  }

  async close(): Promise<void> {
    await Promise.all([
      this.services.dispatcher.stop(),
      ...this.featureDisposables.map((disposables) => disposables.disposeAsync()),
    ]);
    await Promise.race([
      Promise.allSettled(this.pendingCommands),
      sleep(SHUTDOWN_TIMEOUT_MS, null, { ref: false }),
    ]);
    await this.disposables.disposeAsync();
  }
}
