/**
 * A task's event history, stored as JSON Lines. Events are written before the task file, so they are the source of
 * truth after a crash.
 */

import { existsSync, readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { FileProblem } from "../../contract/views/server.ts";
import { replayEvents } from "../../core/lifecycle/evolve.ts";
import { type TaskEvent, taskEventSchema, USER_ACTOR } from "../../core/task/events.ts";
import { mergeEdits } from "../../core/task/merge-edits.ts";
import type { Task } from "../../core/task/task.ts";
import { getChangedFields, type TaskFields } from "../../core/task/task-fields.ts";
import { appendLines, getFileVersion, syncDirectory } from "./disk.ts";
import type { Home } from "./home.ts";
import { parseJsonLine } from "./json-lines.ts";

function getEventsFilePath(home: Home, id: string): string {
  return home.getHistoryPath(id, "events.jsonl");
}

export function getHistoryVersion(home: Home, id: string): string | null {
  return getFileVersion(getEventsFilePath(home, id));
}

/**
 * Returns true for a single `created` event by the user. The task file contains all of that event's data, so only the
 * task file needs to be synced.
 */
function isRecoverableFromTaskFile([first, ...laterEvents]: TaskEvent[]): boolean {
  return laterEvents.length === 0 && first?.type === "created" && isDeepStrictEqual(first.actor, USER_ACTOR);
}

export function appendEvents(home: Home, id: string, events: TaskEvent[]): void {
  const lines = events.map((event) => JSON.stringify(event));
  appendLines(getEventsFilePath(home, id), lines, { sync: !isRecoverableFromTaskFile(events) });
  // The first event may have been written without a sync, in which case its parent directories were not synced either.
  if (events[0]?.seq === 2)
    for (const directory of [home.getHistoryPath(id), home.resolvePath("history")]) syncDirectory(directory);
}

/**
 * Reads a task's events. An invalid line is skipped and reported as `problem`. A partial line or NUL bytes, as left by
 * a power failure, are skipped without a report.
 */
export function readHistory(home: Home, id: string): { events: TaskEvent[]; problem: FileProblem | null } {
  const file = getEventsFilePath(home, id);
  const events: TaskEvent[] = [];
  let problem: FileProblem | null = null;
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  for (const [index, line] of lines.entries()) {
    const json = parseJsonLine(line);
    const result = json === undefined ? null : taskEventSchema.safeParse(json);
    if (result?.success) {
      // If the first line was lost, the history restarts with a new `created` event derived from the task file.
      if (result.data.type === "created") events.length = 0;
      events.push(result.data);
    } else if (line.replaceAll("\0", "").trim() && (result || !line.startsWith('{"seq"'))) {
      problem ??= {
        file,
        line: index + 1,
        message: "This line is not an event, so it is skipped. Remove or mend it.",
      };
    }
  }
  return { events: events[0]?.type === "created" ? events : [], problem };
}

/**
 * Returns the user's edits to a task file at revision `rev`: the difference between `fields` and the task at that
 * revision, including earlier saves from the same editor buffer.
 */
export function computeManualChanges(task: Task, events: TaskEvent[], rev: number, fields: TaskFields) {
  const taskAtRevision =
    replayEvents(
      task.id,
      events.filter((event) => event.rev <= rev),
    ) ?? task;
  const earlierSaves = events.flatMap((event) => (event.buffer?.rev === rev ? [event.buffer.changes] : []));
  const baseline: TaskFields = Object.assign({ ...taskAtRevision }, ...earlierSaves);
  const changes = getChangedFields(baseline, fields);
  return { changes, ...mergeEdits(baseline, changes, task) };
}
