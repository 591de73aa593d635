import type { PreviewView } from "../../contract/operations/review.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { createStatusError } from "../../core/lifecycle/steps.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import { resolveProject } from "../../engine/projects/projects.ts";
import { removeScratchWorktree } from "../../engine/workspaces/scratch-worktree.ts";
import { buildWorkspaceSpec } from "../../engine/workspaces/workspace-spec.ts";
import { listDirectory } from "../../storage/files/disk.ts";
import { PreviewProcess, type PreviewProcessDependencies } from "./preview-process.ts";

/** Minimum interval between client notifications, because a dev server can write output continuously. */
const NOTIFY_INTERVAL_MS = 200;

export interface PreviewDependencies extends PreviewProcessDependencies {
  feed: ChangeFeed;
}

/** Manages at most one preview per task in review. A preview stops when its task leaves review or the server stops. */
export class PreviewService {
  private readonly deps: PreviewDependencies;
  private readonly previews = new Map<string, PreviewProcess>();

  private startupCleanup: Promise<unknown> = Promise.resolve();
  private cancelNotification: (() => void) | null = null;

  constructor(deps: PreviewDependencies) {
    this.deps = deps;
  }

  start(disposables: AsyncDisposableStack): void {
    const { runtime, tasks } = this.deps;
    this.startupCleanup = this.removeStaleWorktrees().catch(runtime.logError);
    disposables.defer(() => this.cancelNotification?.());
    disposables.defer(async () => {
      await Promise.all([
        this.startupCleanup,
        ...[...this.previews.keys()].map((id) => this.removePreview(id)),
      ]);
    });
    disposables.defer(
      tasks.changes.subscribe(({ id, after }) => {
        if (after?.status !== "review") void this.removePreview(id);
      }),
    );
  }

  isRunning(id: string): boolean {
    return this.previews.get(id)?.isRunning ?? false;
  }

  getView(id: string): PreviewView {
    const { project } = this.deps.tasks.get(id);
    const command = this.deps.store.projects.get(project)?.dev ?? null;
    const emptyView = { id, state: "stopped", url: null, confined: null, exposed: false, log: "" } as const;
    const latestView = this.previews.get(id)?.view;
    return latestView && this.isRunning(id) ? latestView : { ...(latestView ?? emptyView), command };
  }

  /** Starts the preview of task `id`, unless the preview is already running. */
  async startPreview(id: string): Promise<PreviewView> {
    await this.startupCleanup;
    if (!this.isRunning(id)) await this.removePreview(id);
    if (!this.isRunning(id)) this.previews.set(id, this.launchPreview(id));
    await this.previews.get(id)?.launched;
    return this.getView(id);
  }

  async stopPreview(id: string): Promise<PreviewView> {
    await this.previews.get(id)?.stop();
    return this.getView(id);
  }

  private launchPreview(id: string): PreviewProcess {
    const task = this.deps.tasks.get(id);
    if (task.status !== "review") throw createStatusError(task, "A preview is of work in review.");
    if (!task.workspace)
      throw new DomainError("refused", `No agent has worked on ${id}, so it has nothing to preview.`);
    const { name, dev } = resolveProject(this.deps.store, task.project);
    if (!dev) {
      throw new DomainError(
        "refused",
        `${name} has no dev command. Set one that serves on $PORT: \`missionctl project edit ${name} --dev COMMAND\`.`,
      );
    }
    return new PreviewProcess(this.deps, task, task.workspace, dev, () => this.scheduleNotification());
  }

  /** Removes preview worktrees left by a crash. */
  private async removeStaleWorktrees(): Promise<void> {
    const { store, tasks } = this.deps;
    for (const name of listDirectory(store.home.resolvePath("worktrees")).filter((entry) =>
      entry.endsWith("-preview"),
    )) {
      const task = tasks.findIndexed(name.replace("-preview", ""));
      if (task && store.projects.get(task.project)?.path)
        await removeScratchWorktree(buildWorkspaceSpec(this.deps.store, task), "preview");
    }
  }

  private async removePreview(id: string): Promise<void> {
    const preview = this.previews.get(id);
    await preview?.stop();
    if (this.previews.get(id) === preview) this.previews.delete(id);
  }

  private scheduleNotification(): void {
    this.cancelNotification ??= this.deps.runtime.clock.setTimer(NOTIFY_INTERVAL_MS, () => {
      this.cancelNotification = null;
      this.deps.feed.invalidateQueries("preview.show");
    });
  }
}
