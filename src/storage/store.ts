import { relative } from "node:path";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { FileProblem } from "../contract/views/server.ts";
import type { EventBus, Topic } from "../core/async/event-bus.ts";
import type { Task } from "../core/task/task.ts";
import { ConfigFile } from "./definitions/config.ts";
import { DefinitionDirectory } from "./definitions/definition-directory.ts";
import { listRuleProblems } from "./definitions/rule-problems.ts";
import type { Home } from "./files/home.ts";
import { agentFormat, environmentFormat, projectFormat } from "./formats/definitions.ts";
import type { FrontmatterFormat } from "./formats/frontmatter.ts";
import { scheduleFormat } from "./formats/schedule-file.ts";
import { teamFormat } from "./formats/team-file.ts";
import { IndexDatabase } from "./index/database.ts";
import { getTaskIndexSchema } from "./index/schema.ts";
import { TaskIndex } from "./index/task-index.ts";
import { TaskQueries } from "./index/task-queries.ts";
import { SpendLedger } from "./logs/spend-ledger.ts";
import { TaskStore } from "./tasks/task-store.ts";
import { type ManualEditPolicy, TaskSync } from "./tasks/task-sync.ts";

const SCAN_BATCH_SIZE = 500;

interface StoreOptions {
  home: Home;
  bus: EventBus;
  now(): Date;
  manualEditPolicy: ManualEditPolicy;
}

/** All persistent data of a home. Open the store only while holding the home's lock. */
export class Store {
  readonly home: Home;
  readonly config: ConfigFile;
  readonly projects;
  readonly agents;
  readonly environments;
  readonly schedules;
  readonly teams;
  readonly ledger: SpendLedger;
  readonly index: TaskIndex;
  readonly queries: TaskQueries;
  readonly tasks: TaskStore;
  readonly sync: TaskSync;
  /** Published after files were read, since reading may add or clear problems. */
  readonly fileReads: Topic;
  /** Published with the paths under `missions/` that changed on disk, and after each scan. */
  readonly missionFileChanges: Topic<string[]>;
  readonly bus: EventBus;
  readonly database: IndexDatabase;
  private isClosed = false;
  private readonly definitions: Pick<
    DefinitionDirectory<object>,
    "directory" | "isSmall" | "sync" | "listProblems"
  >[] = [];

  constructor({ home, bus, now, manualEditPolicy }: StoreOptions) {
    this.bus = bus;
    this.fileReads = bus.createTopic();
    this.missionFileChanges = bus.createTopic();
    this.home = home;
    this.config = new ConfigFile(home, bus);
    this.projects = this.registerDefinitions("projects", projectFormat);
    this.agents = this.registerDefinitions("agents", agentFormat);
    this.environments = this.registerDefinitions("environments", environmentFormat);
    this.schedules = this.registerDefinitions("schedules", scheduleFormat);
    this.teams = this.registerDefinitions("teams", teamFormat);
    this.ledger = new SpendLedger(home);
    this.database = new IndexDatabase(home.resolvePath(".cache", "index.db"), getTaskIndexSchema(home.root));
    this.index = new TaskIndex(this.database, home);
    this.queries = new TaskQueries(this.database);
    this.tasks = new TaskStore(home, this.index, bus, now);
    this.sync = new TaskSync(home, this.index, this.tasks, manualEditPolicy);
    this.database.repopulate = () => this.syncAll();
  }

  /** Opens a directory of NAME.md files and registers the directory for syncing and problem reporting. */
  registerDefinitions<Head extends object>(
    directory: string,
    format: FrontmatterFormat<Head>,
  ): DefinitionDirectory<Head> {
    const files = new DefinitionDirectory(this.home, directory, format, this.bus);
    this.definitions.push(files);
    return files;
  }

  listDefinitionDirectories(): string[] {
    return this.definitions.map(({ directory }) => relative(this.home.root, directory));
  }

  /** Returns the task after importing any external edits to its file, or null if the task does not exist. */
  getFreshTask(id: string): Task | null {
    this.bus.runTransaction(() => this.readFiles(() => this.sync.refreshTask(id)));
    return this.index.get(id);
  }

  importChanges(...changes: Parameters<TaskSync["importChanges"]>): void {
    this.bus.runTransaction(() => this.readFiles(() => this.sync.importChanges(...changes)));
  }

  /**
   * Reloads the config and the small definition directories before each write. Large directories are reloaded by the
   * watcher and by the commands that use them.
   */
  syncDefinitions(): void {
    for (const files of [this.config, ...this.definitions.filter(({ isSmall }) => isSmall)]) files.sync();
  }

  syncAllDefinitions(): void {
    for (const files of [this.config, ...this.definitions]) files.sync();
  }

  syncAll(): void {
    this.syncAllDefinitions();
    const scan = this.sync.findChanges();
    let step = scan.next();
    while (!step.done) step = scan.next();
    const { paths, ids } = step.value;
    // Avoids `bus.runTransaction`, which would buffer the events of every task in memory during a rebuild.
    this.readFiles(() => this.sync.importChanges(paths, ids));
  }

  /**
   * Compares every file with the index, yielding to the event loop periodically. Returns null if the store is closed
   * during the scan.
   */
  async findChanges(): Promise<{ paths: string[]; ids: string[] } | null> {
    const scan = this.sync.findChanges();
    let step = scan.next();
    for (let count = 1; !step.done; count++, step = scan.next()) {
      if (count % SCAN_BATCH_SIZE === 0) await yieldToEventLoop();
      if (this.isClosed) return null;
    }
    return step.value;
  }

  async syncAllIncrementally(): Promise<void> {
    const changes = await this.findChanges();
    this.syncAllDefinitions();
    if (changes) this.importChanges(changes.paths, changes.ids);
  }

  listProblems(): FileProblem[] {
    const definitionProblems = this.definitions.flatMap((files) => files.listProblems());
    const ruleProblems = this.projects.list().flatMap(listRuleProblems);
    return [...this.config.problems, ...definitionProblems, ...ruleProblems, ...this.index.listProblems()];
  }

  close(): void {
    this.isClosed = true;
    this.database.close();
  }

  private readFiles(read: () => void): void {
    this.database.runBatch(read);
    this.fileReads.publish();
  }
}
