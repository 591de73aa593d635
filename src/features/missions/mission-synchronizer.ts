import { isDeepStrictEqual } from "node:util";
import { findMissionName, isMission, type Task } from "../../core/task/task.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { renderOperationsSection } from "../../storage/formats/operations-section.ts";
import { findMissionDirectory, getDossierPath } from "../../storage/missions/paths.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import type { MissionFinder } from "./mission-finder.ts";
import { type MissionLog, toMissionLogEntry } from "./mission-log.ts";
import { invalidateMissionQueries } from "./query-invalidation.ts";
import { getParentSource, type ParentSource, reconcileTaskLocation } from "./task-location.ts";

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  finder: MissionFinder;
  log: MissionLog;
}

function hasChanged(before: Task | null, after: Task | null, select: (task: Task) => unknown): boolean {
  return !isDeepStrictEqual(before && select(before), after && select(after));
}

/**
 * Updates the state derived from mission tasks after each change: directories, dossiers, the mission log and schedules.
 */
export class MissionSynchronizer {
  private readonly deps: Dependencies;
  private readonly pendingRelocations = new Map<string, ParentSource>();
  private readonly dirtyDirectories = new Set<string>();
  private readonly pendingRenames: [from: string, to: string][] = [];
  private isLogDirty = true;
  private hasCheckedDossiers = false;
  private state: "off" | "idle" | "due" = "off";

  /** Subscribes in the constructor, because changes made while the server was stopped are imported before `start()`. */
  constructor(deps: Dependencies) {
    this.deps = deps;
    deps.tasks.changes.subscribe((change) => this.handleTaskChange(change));
    deps.store.missionFileChanges.subscribe((paths) => this.handleFileChanges(paths));
  }

  start(): void {
    this.state = "due";
    this.flushChanges();
  }

  stop(): void {
    this.flushChanges();
    this.state = "off";
  }

  private handleTaskChange(change: TaskChange): void {
    const { id, before, after } = change;
    const parentSource = getParentSource(change);
    if (parentSource) this.pendingRelocations.set(id, parentSource);
    const missionTasks = [before, after].filter((task) => task && findMissionName(task)) as Task[];
    if (!parentSource && missionTasks.length === 0) return;
    const selectListedFields = ({ file, title, status, agent, needs, rev }: Task) => [
      file,
      title,
      status,
      agent,
      needs,
      rev,
    ];
    if (hasChanged(before, after, selectListedFields))
      for (const { file } of missionTasks) this.markDirectoryDirty(file);
    if (missionTasks.some(isMission))
      this.isLogDirty ||= hasChanged(before, after, (task) => [task.file, toMissionLogEntry(task)]);
    const [from, to] = missionTasks.filter(isMission).map(findMissionName);
    if (from && to && from !== to) this.pendingRenames.push([from, to]);
    this.scheduleFlush();
  }

  private handleFileChanges(paths: string[]): void {
    const { runtime, feed, finder, log } = this.deps;
    // A crash may have occurred between an operation's move and the update of its dossier. The first file scan repairs
    // the dossiers, rather than `start()`.
    const uncheckedDirectories = this.hasCheckedDossiers
      ? []
      : finder.queries.listNames({ archived: false }).map(({ name }) => `missions/${name}`);
    this.hasCheckedDossiers = true;
    const isLogModified = log.isModified();
    if (!isLogModified && paths.length + uncheckedDirectories.length === 0) return;
    this.isLogDirty ||= isLogModified;
    for (const path of [...paths, ...uncheckedDirectories]) this.markDirectoryDirty(path);
    this.scheduleFlush();
    runtime.defer(() => invalidateMissionQueries(feed));
  }

  private markDirectoryDirty(path: string): void {
    this.dirtyDirectories.add(findMissionDirectory(path) ?? "");
  }

  private scheduleFlush(): void {
    if (this.state !== "idle") return;
    this.state = "due";
    this.deps.runtime.defer(() => this.flushChanges());
  }

  private flushChanges(): void {
    if (this.state !== "due") return;
    const { runtime, log } = this.deps;
    runtime.forEachSafely(this.pendingRenames.splice(0), ([from, to]) => this.renameInSchedules(from, to));
    // Each iteration can add entries to `pendingRelocations`.
    for (const [id, parentSource] of this.pendingRelocations) {
      this.pendingRelocations.delete(id);
      runtime.runSafely(() => this.reconcileWithChildren(id, parentSource));
    }
    this.state = "idle";
    if (this.isLogDirty) {
      this.isLogDirty = false;
      runtime.runSafely(() => log.update());
    }
    runtime.forEachSafely(this.dirtyDirectories, (directory) => this.renderDossier(directory));
    this.dirtyDirectories.clear();
  }

  private reconcileWithChildren(id: string, parentSource: ParentSource): void {
    const { tasks, store, finder } = this.deps;
    reconcileTaskLocation(this.deps, id, parentSource);
    const task = tasks.findIndexed(id);
    if (!task) return;
    const name = findMissionName(task);
    // Skip tasks that are still in `pendingRelocations`, because their own entry records whether the parent or the
    // directory changed.
    const misplacedChildren = store.queries
      .listChildren(id)
      .filter((child) => findMissionName(child) !== name);
    for (const child of misplacedChildren)
      if (!this.pendingRelocations.has(child.id)) reconcileTaskLocation(this.deps, child.id, "parent");
    if (isMission(task))
      for (const operation of finder.listOperations(task))
        if (!this.pendingRelocations.has(operation.id))
          reconcileTaskLocation(this.deps, operation.id, "directory");
  }

  private renderDossier(directory: string): void {
    const { store, finder } = this.deps;
    const id = store.index.findFile(getDossierPath(directory))?.id;
    const mission = id ? store.index.get(id) : null;
    if (mission && isMission(mission))
      store.tasks.updateOperationsSection(mission, renderOperationsSection(finder.listOperations(mission)));
  }

  private renameInSchedules(from: string, to: string): void {
    const { schedules } = this.deps.store;
    for (const { name, mission } of schedules.list())
      if (mission === from) schedules.save(name, { mission: to });
  }
}
