import { mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { FILE_EDIT_ACTOR, type TaskEvent } from "../../core/task/events.ts";
import { findMissionName, isMission, type Task } from "../../core/task/task.ts";
import { getFileVersion } from "../../storage/files/disk.ts";
import type { Home } from "../../storage/files/home.ts";
import { readHistory } from "../../storage/files/task-history.ts";
import { IndexDatabase } from "../../storage/index/database.ts";
import { ActivityIndex } from "../../storage/search/activity-index.ts";
import { DocumentIndex, type SearchDocument } from "../../storage/search/document-index.ts";
import { FullTextSearch } from "../../storage/search/full-text-search.ts";
import { NoteQueries } from "../../storage/search/note-queries.ts";
import { getSearchIndexPath, SEARCH_INDEX_SCHEMA } from "../../storage/search/schema.ts";
import { SearchCatalogue } from "../../storage/search/search-catalogue.ts";
import type { SerializedTaskState } from "../../storage/search/task-versions.ts";
import { buildActivityItems } from "./activity-items.ts";
import {
  type DeliveryRange,
  getDeliveryRange,
  getDeliveryVersion,
  type ProjectPaths,
  readDeliveryTexts,
  selectFirstDeliveryBatch,
} from "./deliveries.ts";
import { FileIndexer } from "./file-indexer.ts";
import { extractTaskTexts, readTranscriptTexts } from "./task-texts.ts";

/** Queries are answered between indexing steps, so this duration bounds how long a query waits. */
const TIME_SLICE_MS = 25;
const DELIVERY_BATCH_SIZE = 400;
const BULK_TASK_THRESHOLD = 50;

interface IndexingProgress {
  /** The index generation, which changes whenever the index is rebuilt from empty. */
  epoch: string;
  hasPendingFiles: boolean;
  hasPendingDeliveries: boolean;
}

/** Builds the search index from the files. Runs in a dedicated worker thread. */
export class SearchIndexer {
  readonly catalog: SearchCatalogue;
  readonly files: FileIndexer;
  readonly finder: FullTextSearch;
  readonly feed: ActivityIndex;
  readonly notes: NoteQueries;
  private readonly home: Home;
  private readonly database: IndexDatabase;
  private readonly texts: DocumentIndex;

  private activeDeliveryRead: Promise<void> | null = null;

  constructor(home: Home, shellSecrets: string[], onChange: () => void) {
    this.home = home;
    try {
      mkdirSync(home.resolvePath(".cache"), { recursive: true });
    } catch {
      // Without the cache directory, the index is kept in memory.
    }
    const database = new IndexDatabase(getSearchIndexPath(home), SEARCH_INDEX_SCHEMA);
    this.database = database;
    this.catalog = new SearchCatalogue(database);
    this.texts = new DocumentIndex(database);
    this.finder = new FullTextSearch(database);
    this.feed = new ActivityIndex(database);
    this.notes = new NoteQueries(database);
    const onNotesChange = () => this.notes.clearCache();
    this.files = new FileIndexer({
      home,
      database,
      texts: this.texts,
      shellSecrets,
      onChange,
      onNotesChange,
    });
    database.repopulate = () => this.files.markAllAreasDirty();
  }

  getEpoch(): string {
    return this.catalog.getMetadata("epoch");
  }

  /** Indexes the tasks in `states`, then spends one time slice on pending files and deliveries. */
  async runIndexingStep(states: SerializedTaskState[], projects: ProjectPaths): Promise<IndexingProgress> {
    this.files.scanDirtyAreas();
    if (states.length > 0) {
      this.database.runBatch(() => {
        for (const state of states) this.indexTask(state, projects);
      });
    }
    this.files.indexPendingFiles(TIME_SLICE_MS);
    // During bulk indexing, deliveries accumulate so that they are read in fewer batches.
    if (states.length < BULK_TASK_THRESHOLD) this.activeDeliveryRead ??= this.indexDeliveryBatch();
    if (this.activeDeliveryRead && states.length === 0 && !this.files.hasPendingWork)
      await Promise.race([this.activeDeliveryRead, sleep(TIME_SLICE_MS)]);
    return {
      hasPendingFiles: this.files.hasPendingWork,
      hasPendingDeliveries: this.catalog.listPendingDeliveries(1).length > 0,
      epoch: this.getEpoch(),
    };
  }

  close(): void {
    this.database.close();
  }

  private indexTask({ num, version, task: json }: SerializedTaskState, projects: ProjectPaths): void {
    const sourceVersions = this.texts.getTaskSourceVersions(num);
    if (json === null) {
      for (const source of sourceVersions.keys()) this.texts.remove(source);
      this.catalog.remove(num);
      this.feed.remove(num);
      return;
    }
    const task = JSON.parse(json) as Task;
    const { id, project } = task;
    const events = this.readEvents(task);
    const { masker } = this.texts;
    const indexSource = (name: string, sourceVersion: string, texts: SearchDocument[]) =>
      this.texts.put(
        { name, version: sourceVersion, num },
        texts.map((text) => ({ ...text, project })),
      );
    indexSource(id, "", extractTaskTexts(task, events));
    for (let run = 1; run <= task.runCount; run++) {
      const [name, file] = [`${id} run ${run}`, this.home.getHistoryPath(id, `run-${run}.jsonl`)];
      const fileVersion = getFileVersion(file);
      const sourceVersion = `${project} ${fileVersion} ${run === task.runCount && task.run !== null}`;
      if (fileVersion && sourceVersion !== sourceVersions.get(name))
        indexSource(name, sourceVersion, readTranscriptTexts(file, num, events));
    }
    const [delivery, indexedVersion] = [getDeliveryRange(task, projects), sourceVersions.get(`${id} files`)];
    if (!delivery && indexedVersion) this.texts.remove(`${id} files`);
    if (delivery && indexedVersion !== getDeliveryVersion(delivery))
      this.catalog.enqueueDelivery(num, JSON.stringify(delivery));
    this.feed.put(num, project, buildActivityItems(id, events), masker);
    const mission = isMission(task) ? findMissionName(task) : null;
    this.catalog.put({ num, version, title: masker.maskText(task.title), project, mission });
  }

  /**
   * Returns the events of `task`. A manually written task has no history until its first change, so a `created` event
   * is synthesized.
   */
  private readEvents(task: Task): TaskEvent[] {
    const { events } = readHistory(this.home, task.id);
    const { file, rev, titleIsDerived, createdAt: at } = task;
    if (events.length > 0) return events;
    return [{ seq: 1, at, rev, actor: FILE_EDIT_ACTOR, type: "created", file, fields: task, titleIsDerived }];
  }

  private indexDeliveryBatch(): Promise<void> | null {
    const pendingDeliveries = this.catalog.listPendingDeliveries(DELIVERY_BATCH_SIZE);
    const batch = selectFirstDeliveryBatch(
      pendingDeliveries.map((json) => JSON.parse(json) as DeliveryRange),
    );
    if (batch.length === 0) return null;
    return readDeliveryTexts(batch).then((texts) => {
      this.activeDeliveryRead = null;
      this.database.runBatch(() => {
        for (const [index, delivery] of batch.entries()) {
          const { num } = delivery;
          if (this.catalog.dequeueDelivery(num, JSON.stringify(delivery)))
            this.texts.put(
              { name: `T-${num} files`, version: getDeliveryVersion(delivery), num },
              texts[index] ?? [],
            );
        }
      });
    });
  }
}
