import { DomainError } from "../../core/errors/domain-error.ts";
import { getMissionOverview, withMissionOverview } from "../../core/missions/overview.ts";
import { FILE_EDIT_ACTOR } from "../../core/task/events.ts";
import { findMissionName, type Task } from "../../core/task/task.ts";
import type { TaskFields } from "../../core/task/task-fields.ts";
import { deriveTitle } from "../../core/task/title.ts";
import { TASK_LIMITS, type TaskPriority, type TaskStatus } from "../../core/task/vocabulary.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import { parseBriefInput } from "../../engine/tasks/task-input.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { toFileProblem } from "../../storage/definitions/definition-directory.ts";
import { FileError, getFileVersion, readTextFile, stageFile } from "../../storage/files/disk.ts";
import { editPreservingLineEndings, normalizeLineEndings } from "../../storage/formats/line-endings.ts";
import { AUTO_FLEET_VALUE, type MissionLogEntry } from "../../storage/missions/log-file.ts";
import {
  type LogConflictResolution,
  type LogSyncResult,
  type MissionLogConflict,
  MissionLogSync,
} from "../../storage/missions/log-sync.ts";
import { MISSION_LOG_PATH } from "../../storage/missions/paths.ts";
import type { Store } from "../../storage/store.ts";
import type { MissionFinder } from "./mission-finder.ts";
import { invalidateMissionQueries } from "./query-invalidation.ts";

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  finder: MissionFinder;
}

/**
 * How long to wait before syncing an empty or missing file, because editors briefly truncate or remove a file while
 * saving.
 */
const EMPTY_FILE_GRACE_MS = 400;

export function toMissionLogEntry({ status, priority, fleet, prompt }: Task): MissionLogEntry {
  return { status, priority, fleet: String(fleet ?? AUTO_FLEET_VALUE), overview: getMissionOverview(prompt) };
}

function buildBriefChanges(mission: Task, overview: string): Partial<TaskFields> {
  const { prompt = "", criteria } = parseBriefInput(
    { prompt: withMissionOverview(mission.prompt, overview) },
    mission.criteria,
  );
  if (Buffer.byteLength(prompt) > TASK_LIMITS.promptBytes)
    throw new FileError(
      1,
      `The overview of ${findMissionName(mission)} is over 1 MB. Put long material in its docs/.`,
    );
  const title = mission.title === deriveTitle(mission.prompt) && deriveTitle(prompt);
  return { prompt, criteria, ...(title && { title }) };
}

function describeConflicts(conflicts: MissionLogConflict[]): string {
  const descriptions = conflicts.map(({ field, log, dossier }) =>
    field === "overview" ? "the overview" : `the ${field} (${log} in the log, ${dossier} in the dossier)`,
  );
  return `The log and the dossier both changed ${descriptions.join(" and ")}. Neither was overwritten: pick which to keep.`;
}

/**
 * Synchronizes `missions/LOG.md` with the missions. An edit to the log is applied as a manual edit of the mission's
 * dossier.
 */
export class MissionLog {
  private readonly deps: Dependencies;
  private readonly file: string;
  private readonly sync = new MissionLogSync();
  private lastSyncResult: Omit<LogSyncResult, "text"> = { conflicts: new Map(), problems: [] };
  private overviewLengths = new Map<string, number>();
  /** The file version at the last sync. */
  private fileVersion: string | null = null;
  private hasSynced = false;
  private emptyFileTimer: NodeJS.Timeout | undefined;

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.file = deps.store.home.resolvePath(MISSION_LOG_PATH);
  }

  stop(): void {
    clearTimeout(this.emptyFileTimer);
  }

  isModified(): boolean {
    return getFileVersion(this.file) !== this.fileVersion;
  }

  getConflicts(id: string): MissionLogConflict[] {
    return this.lastSyncResult.conflicts.get(id) ?? [];
  }

  getOverviewLength(id: string): number {
    return this.overviewLengths.get(id) ?? 0;
  }

  hasUnreadableFleet(id: string): boolean {
    return this.lastSyncResult.problems.some((problem) => problem.id === id && problem.field === "fleet");
  }

  update(choice?: LogConflictResolution): void {
    const { index, fileReads } = this.deps.store;
    try {
      if (!this.syncFile(choice)) return;
      const problem = this.lastSyncResult.problems.find(({ field }) => field !== "fleet");
      index.setProblem(
        MISSION_LOG_PATH,
        problem ? { file: this.file, line: problem.line, message: problem.message } : null,
      );
    } catch (error) {
      if (!(error instanceof FileError || error instanceof DomainError)) throw error;
      index.setProblem(MISSION_LOG_PATH, toFileProblem(this.file, error));
    }
    fileReads.publish();
  }

  /** Resolves the conflicts of `mission` in favor of `keep`. The discarded values are recorded in the task history. */
  resolveConflicts(mission: Task, keep: LogConflictResolution["keep"]): void {
    this.update();
    const conflicts = this.getConflicts(mission.id);
    if (conflicts.length === 0)
      throw new DomainError(
        "refused",
        `The log and the dossier of ${findMissionName(mission)} agree, so there is nothing to pick.`,
      );
    const discardedSide = keep === "log" ? "dossier" : "log";
    const discardedValues = conflicts
      .map((conflict) => `${conflict.field}: ${conflict[discardedSide]}`)
      .join("\n");
    this.deps.tasks.logEvent(mission.id, {
      type: "notice",
      text: `The ${keep} was kept. The ${discardedSide} had said:\n${discardedValues}`,
    });
    this.update({ id: mission.id, keep });
  }

  private syncFile(choice: LogConflictResolution | undefined): boolean {
    const { tasks, finder } = this.deps;
    const fileVersion = getFileVersion(this.file);
    const originalText = fileVersion ? readTextFile(this.file) : "";
    if (this.isBeingSaved(originalText)) return false;
    const missionEntries = finder.queries.listIds().flatMap((id) => {
      const mission = tasks.findIndexed(id);
      return mission ? { id, name: findMissionName(mission) ?? "", entry: toMissionLogEntry(mission) } : [];
    });
    const plainText = normalizeLineEndings(originalText);
    const { text, ...syncResult } = this.sync.run(
      plainText,
      {
        missions: missionEntries,
        reread: (id) => toMissionLogEntry(tasks.get(id)),
        apply: (id, changes) => this.applyEntryChanges(id, changes),
      },
      choice,
    );
    this.fileVersion =
      text === plainText
        ? fileVersion
        : this.writeIfUnchanged(
            editPreservingLineEndings(originalText, () => text),
            fileVersion,
          );
    for (const [id, conflicts] of syncResult.conflicts)
      if (!this.lastSyncResult.conflicts.has(id)) this.logConflictNotice(id, conflicts);
    this.lastSyncResult = syncResult;
    this.hasSynced = true;
    this.overviewLengths = new Map(missionEntries.map(({ id, entry }) => [id, entry.overview.length]));
    return true;
  }

  private isBeingSaved(text: string): boolean {
    if (text.trim() || this.fileVersion === null) return false;
    this.emptyFileTimer ??= setTimeout(() => {
      this.emptyFileTimer = undefined;
      this.fileVersion = null;
      this.deps.runtime.runSafely(() => this.update());
      invalidateMissionQueries(this.deps.feed);
    }, EMPTY_FILE_GRACE_MS);
    return true;
  }

  /**
   * Writes `text` unless the file has changed since `expectedVersion`, in which case the next sync imports that change.
   * Returns the file version to record.
   */
  private writeIfUnchanged(text: string, expectedVersion: string | null): string | null {
    const staged = stageFile(this.file, text);
    if (getFileVersion(this.file) !== expectedVersion) {
      staged.discard();
      return expectedVersion;
    }
    staged.publish();
    return staged.version;
  }

  private applyEntryChanges(
    id: string,
    { status, priority, fleet, overview }: Partial<MissionLogEntry>,
  ): MissionLogEntry {
    const { tasks } = this.deps;
    const mission = tasks.get(id);
    const changes: Partial<TaskFields> = {
      ...(overview !== undefined && buildBriefChanges(mission, overview)),
      ...(priority && { priority: priority as TaskPriority }),
      ...(fleet && { fleet: fleet === AUTO_FLEET_VALUE ? null : Number(fleet) }),
      ...(status && { status: status as TaskStatus }),
    };
    return toMissionLogEntry(
      tasks.applyCommands(id, { type: "hand-edit", changes, file: mission.file }, FILE_EDIT_ACTOR),
    );
  }

  /**
   * Logs a notice for `conflicts`. Conflicts persist across restarts, so the first sync skips a notice that is already
   * in the history.
   */
  private logConflictNotice(id: string, conflicts: MissionLogConflict[]): void {
    const { tasks, store } = this.deps;
    const text = describeConflicts(conflicts);
    const previousEvents = this.hasSynced ? [] : store.tasks.readEvents(tasks.get(id));
    if (previousEvents.findLast((event) => event.type === "notice")?.text !== text)
      tasks.logEvent(id, { type: "notice", text });
  }
}
