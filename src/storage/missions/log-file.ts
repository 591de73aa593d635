/** Parses and renders `missions/LOG.md`, which has one block per mission and may contain other user text. */

import { getErrorMessage } from "../../core/errors/domain-error.ts";
import { isSectionHeading } from "../../core/missions/overview.ts";
import { computeShortHash } from "../formats/markdown-lines.ts";
import { TASK_FIELD_FORMATS } from "../formats/task-file.ts";
import * as values from "../formats/value-readers.ts";

const CONTROL_FIELDS = ["status", "priority", "fleet"] as const;
export const MISSION_LOG_FIELDS = [...CONTROL_FIELDS, "overview"] as const;
type ControlField = (typeof CONTROL_FIELDS)[number];
export type MissionLogField = (typeof MISSION_LOG_FIELDS)[number];

/** A mission's field values in the log, each in canonical form. */
export type MissionLogEntry = Record<MissionLogField, string>;

/** For each field, the hash of the last value on which the log and the dossier agreed. */
export type MissionLogBaseline = Record<MissionLogField, string>;

export interface MissionLogBlock {
  lines: string[];
  name: string;
  syncMarker: { id: string; baseline: MissionLogBaseline } | null;
  /** The parsed values. Missing and invalid fields are omitted. */
  entry: Partial<MissionLogEntry>;
  /** The original line of each control field. */
  rawLines: Partial<Record<ControlField, string>>;
  problems: { field: ControlField; line: number; message: string }[];
}

export const AUTO_FLEET_VALUE = "auto";

const SYNC_MARKER_PATTERN = /^\s*<!-- (T-\d+) synced ([0-9a-f]{6}(?:\.[0-9a-f]{6}){3}) -->\s*$/;
const FIELD_LINE_PATTERN =
  /^\s*(?:[-*+•]\s+)?[*_]{0,2}(status|priority|fleet)[*_]{0,2}\s*[:：][*_]{0,2}(.*)$/is;

/** Matches quotes and emphasis markers around a value. */
const DECORATION_PATTERN = /^[`"'*“‘]{1,5}|[`"'*”’]{1,5}$/g;

const FIELD_READERS: Record<ControlField, (rawValue: string) => string> = {
  status: TASK_FIELD_FORMATS.status.read,
  priority: TASK_FIELD_FORMATS.priority.read,
  fleet: (rawValue) =>
    /^(?:auto|none|default|-)?$/i.test(rawValue) ? AUTO_FLEET_VALUE : String(values.readCount(rawValue)),
};

export function computeBaseline(entry: MissionLogEntry): MissionLogBaseline {
  return Object.fromEntries(
    MISSION_LOG_FIELDS.map((field) => [field, computeShortHash(entry[field])]),
  ) as MissionLogBaseline;
}

export function formatBaseline(baseline: MissionLogBaseline): string {
  return MISSION_LOG_FIELDS.map((field) => baseline[field]).join(".");
}

function parseSyncMarker(line: string): MissionLogBlock["syncMarker"] {
  const [, id, hashes] = SYNC_MARKER_PATTERN.exec(line) ?? [];
  const pairs = hashes?.split(".").map((fieldHash, index) => [MISSION_LOG_FIELDS[index], fieldHash]);
  return id && pairs ? { id, baseline: Object.fromEntries(pairs) } : null;
}

function parseBlock(lines: string[], firstLine: number): MissionLogBlock {
  const name = (lines[0] ?? "").replace(/^[\s#]+/, "").trim();
  const markerIndex = lines.findIndex((line) => SYNC_MARKER_PATTERN.test(line));
  const block: MissionLogBlock = {
    lines,
    name,
    syncMarker: parseSyncMarker(lines[markerIndex] ?? ""),
    entry: {},
    rawLines: {},
    problems: [],
  };
  const overviewLines: string[] = [];
  let hasOverview = false;
  for (const [index, line] of lines.entries()) {
    if (index === 0 || index === markerIndex) continue;
    // Fields precede the sync marker or, if the marker was removed, the first line of the overview.
    const [, key, value = ""] =
      ((markerIndex < 0 ? !hasOverview : index < markerIndex) && FIELD_LINE_PATTERN.exec(line)) || [];
    const field = CONTROL_FIELDS.find((candidate) => candidate === key?.toLowerCase());
    if (!field) {
      overviewLines.push(line);
      hasOverview ||= line.trim() !== "";
      continue;
    }
    const previousLine = block.rawLines[field];
    block.rawLines[field] = previousLine ? `${previousLine}\n${line}` : line;
    try {
      if (previousLine) throw new Error("it is given twice. Keep one of them.");
      block.entry[field] = FIELD_READERS[field](value.trim().replace(DECORATION_PATTERN, ""));
    } catch (error) {
      delete block.entry[field];
      block.problems.push({
        field,
        line: firstLine + index,
        message: `Cannot read the ${field} of ${name}: ${getErrorMessage(error)}`,
      });
    }
  }
  block.entry.overview = overviewLines.join("\n").trim();
  return block;
}

/** Parses `text`, which must have LF line endings. Every line belongs to the preamble or to exactly one block. */
export function parseMissionLog(text: string): { preamble: string[]; blocks: MissionLogBlock[] } {
  const lines = text.split("\n");
  const startIndexes = lines.flatMap((line, index) => (isSectionHeading(line) ? index : []));
  return {
    preamble: lines.slice(0, startIndexes[0]),
    blocks: startIndexes.map((start, index) =>
      parseBlock(lines.slice(start, startIndexes[index + 1]), start + 1),
    ),
  };
}

/**
 * Returns the lines of the mission's block. Fields of `oldBlock` that are up to date or invalid keep the user's
 * original text.
 */
export function renderMissionLogBlock(
  mission: { id: string; name: string; entry: MissionLogEntry },
  hashes: string,
  oldBlock: MissionLogBlock | null,
): string[] {
  const { id, name, entry } = mission;

  const shouldPreserveField = (field: MissionLogField) =>
    oldBlock?.entry[field] === entry[field] || oldBlock?.problems.some((problem) => problem.field === field);
  const isMarkerCurrent =
    oldBlock?.syncMarker?.id === id && formatBaseline(oldBlock.syncMarker.baseline) === hashes;
  if (isMarkerCurrent && oldBlock.name === name.trim() && MISSION_LOG_FIELDS.every(shouldPreserveField))
    return oldBlock.lines;
  return [
    `## ${name}`,
    "",
    ...CONTROL_FIELDS.map(
      (field) => (shouldPreserveField(field) && oldBlock?.rawLines[field]) || `- ${field}: ${entry[field]}`,
    ),
    `<!-- ${id} synced ${hashes} -->`,
    "",
    ...(entry.overview ? [entry.overview, ""] : []),
  ];
}
