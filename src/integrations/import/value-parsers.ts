/** Parses the statuses, priorities and dates of other tools, in addition to the spellings that a task file accepts. */
import { LRUCache } from "lru-cache";
import type { ImportedStatus } from "../../contract/operations/transfer.ts";
import type { TaskPriority } from "../../core/task/vocabulary.ts";
import { TASK_FIELD_FORMATS } from "../../storage/formats/task-file.ts";
import * as values from "../../storage/formats/value-readers.ts";

const MAX_CACHED_VALUE_COUNT = 1000;

const readExternalStatus = values.createEnumReader<ImportedStatus>(["backlog", "done", "cancelled"], {
  backlog: [
    ...["triage", "draft", "ready", "blocked", "on hold", "pending", "reopened", "unstarted", "testing"],
    ...["selected for development", "code review", "no", "false"],
  ],
  done: ["resolved", "fixed", "shipped", "released", "merged", "yes", "true", "x"],
  cancelled: [
    "duplicate",
    "rejected",
    "declined",
    "won't fix",
    "won’t fix",
    "not planned",
    "obsolete",
    "abandoned",
    "cannot reproduce",
  ],
});

const readExternalPriority = values.createEnumReader<TaskPriority>(["P2", "P3", "P4"], {
  P2: ["no priority", "none", "major"],
  P3: ["minor"],
  P4: ["trivial"],
});

/**
 * Returns a parser that tries `readers` in order and yields null if all of them throw. Results are cached, because
 * throwing is slow and a source repeats few values over many rows.
 */
function createCachedParser<Value>(...readers: values.ValueReader<Value>[]): (text: string) => Value | null {
  const tryReaders = (text: string) => {
    for (const reader of readers) {
      try {
        return reader(text);
      } catch {
        // Try the next reader.
      }
    }
    return null;
  };
  // The value is wrapped, because the cache cannot store null.
  const cache = new LRUCache<string, { value: Value | null }>({
    max: MAX_CACHED_VALUE_COUNT,
    memoMethod: (text) => ({ value: tryReaders(text) }),
  });
  return (text) => cache.memo(text).value;
}

export const parseImportedPriority = createCachedParser(
  TASK_FIELD_FORMATS.priority.read,
  readExternalPriority,
);

export const parseImportedStatus = createCachedParser<ImportedStatus>((text) => {
  const status = TASK_FIELD_FORMATS.status.read(text);
  return status === "done" || status === "cancelled" ? status : "backlog";
}, readExternalStatus);

type DateOrder = "day-first" | "month-first";

const YEAR_LAST_DATE_PATTERN = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?:,? .*)?$/;
/** Matches a spreadsheet serial date from 2009 to 2064, as shown in a cell that has lost its date format. */
const SERIAL_DATE_PATTERN = /^[45]\d{4}(?:\.\d+)?$/;
const SERIAL_DATE_EPOCH = "1899-12-30";
const JIRA_DATE_PATTERN = /^(\d\d?)[-/ ]([a-z]{3})[-/ ](\d\d)(?: .*)?$/i;

/**
 * Infers the order of all `dates` from any day value above 12. Returns undefined if there is no such date or the dates
 * conflict.
 */
export function inferDateOrder(dates: string[]): DateOrder | undefined {
  const parts = dates.map((date) => YEAR_LAST_DATE_PATTERN.exec(date) ?? []);
  const isDayFirst = parts.some(([, first]) => Number(first) > 12);
  const isMonthFirst = parts.some(([, , second]) => Number(second) > 12);
  if (isDayFirst === isMonthFirst) return undefined;
  return isDayFirst ? "day-first" : "month-first";
}

export function isAmbiguousDate(date: string): boolean {
  const [, first, second] = (YEAR_LAST_DATE_PATTERN.exec(date) ?? []).map(Number);
  return first !== undefined && second !== undefined && first !== second && first <= 12 && second <= 12;
}

/** Returns `dateText` as YYYY-MM-DD. Throws if `dateText` is not a valid date. */
export function parseImportedDate(dateText: string, order: DateOrder | undefined): string {
  if (SERIAL_DATE_PATTERN.test(dateText))
    return Temporal.PlainDate.from(SERIAL_DATE_EPOCH)
      .add({ days: Number.parseInt(dateText, 10) })
      .toString();
  const [, first, second, year] = YEAR_LAST_DATE_PATTERN.exec(dateText) ?? [];
  const fullYear = year?.padStart(4, "20");
  if (year && order)
    return values.readDate(
      order === "day-first" ? `${fullYear}-${second}-${first}` : `${fullYear}-${first}-${second}`,
    );
  return values.readDate(
    year ? `${first}/${second}/${fullYear}` : dateText.replace(JIRA_DATE_PATTERN, "$1 $2 20$3"),
  );
}
