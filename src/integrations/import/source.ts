/**
 * A task read from another tool's format, with its values as unconverted text. Every format reader returns this type.
 */

import type { ImportedStatus, ImportRemark } from "../../contract/operations/transfer.ts";
import { DomainError } from "../../core/errors/domain-error.ts";

export interface ExternalTask {
  /** Location of the task in the source, shown to the user: an id, row or file name. */
  where: string;
  /** Identifier that is stable across imports of the same source. */
  origin: string;
  /** The keys by which other tasks in the source reference this task. */
  keys: string[];
  title: string;
  prompt: string;
  /** Each criterion is formatted as the text after the bullet of a "Done when" list. */
  criteria?: string[];
  /** The status as written in the source. */
  status: string;
  /** The imported status, if the source defines what `status` means. */
  mappedStatus?: ImportedStatus;
  priority?: string;
  labels?: string[];
  due?: string;
  estimate?: string;
  /** `needs`, `blocks` and `parent` contain keys of other tasks. */
  needs?: string[];
  blocks?: string[];
  parent?: string;
  /** The name or directory of the task's project. */
  project?: { name?: string; path?: string };
  agent?: string;
  draft?: boolean;
  archived?: boolean;
  /** Values that map to no task field. They are appended to the prompt so that no data is lost. */
  extras?: [label: string, value: string][];
}

export interface ImportSource {
  format: string;
  tasks: ExternalTask[];
  skipped: ImportRemark[];
  /** Returns the `origin` for `key`, so that a link can resolve to a task from an earlier import. */
  getOrigin?(key: string): string;
  /** Whether keys are unique only within one site of an issue tracker. */
  hasSiteScopedKeys?: boolean;
  /**
   * Whether the source is a Mission Control export. Only that format may import checks, because the server executes
   * them.
   */
  isNativeExport?: boolean;
}

/** Called between the steps of a long import to report progress and yield the event loop to other requests. */
export type ProgressReporter = (completedCount: number, totalCount: number | null) => Promise<void>;

const MAX_IMPORT_TASK_COUNT = 200_000;

/**
 * Throws if `taskCount` exceeds `MAX_IMPORT_TASK_COUNT`. An import is planned in memory, so the limit prevents memory
 * exhaustion.
 */
export function validateImportTaskCount(taskCount: number): void {
  if (taskCount > MAX_IMPORT_TASK_COUNT)
    throw new DomainError("too_large", "The source has over 200,000 tasks. Import it in parts.");
}
