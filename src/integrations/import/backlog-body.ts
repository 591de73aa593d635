/** Parses the body of a Backlog.md task, whose sections are delimited by HTML comments. */
import { findFencedLineIndexes } from "../../storage/formats/markdown-lines.ts";
import type { ExternalTask } from "./source.ts";

const SECTION_MARKER_PATTERN = /^<!-- (SECTION:\w+|AC|DOD|COMMENTS?):(BEGIN|END) -->\s*$/;
const LIST_START_PATTERN = /^<!-- (?:AC|DOD):BEGIN -->/m;
/** Detects criteria lists by heading, because early Backlog.md versions wrote no section markers. */
const LIST_HEADING_PATTERN = /^##+ (?:Acceptance Criteria|Definition of Done)/i;
const HEADING_PATTERN = /^#+ /;
const CHECKLIST_ITEM_PATTERN = /^[-*] (\[[ xX]\]) (?:#\d+ )?(.+)/;
const CONTINUATION_LINE_PATTERN = /^ {2,}\S/;

function removeTrailingBlankLines(lines: string[]): void {
  while (lines.at(-1)?.trim() === "") lines.pop();
}

function removeTrailingHeading(lines: string[]): void {
  removeTrailingBlankLines(lines);
  if (HEADING_PATTERN.test(lines.at(-1) ?? "")) lines.pop();
  else lines.push("");
}

export function parseBacklogBody(body: string): Pick<ExternalTask, "prompt" | "criteria"> {
  const lines = body.split("\n");
  const fencedLineIndexes = findFencedLineIndexes(lines);
  const hasMarkers = LIST_START_PATTERN.test(body);
  const promptLines: string[] = [];
  const criteria: string[] = [];
  let isInList = false;
  let isInItem = false;
  for (const [index, line] of lines.entries()) {
    const [marker, section, boundary] = SECTION_MARKER_PATTERN.exec(line) ?? [];
    const isHeading = !fencedLineIndexes.has(index) && HEADING_PATTERN.test(line);
    const item = isInList ? CHECKLIST_ITEM_PATTERN.exec(line) : null;
    isInItem = item !== null || (isInItem && CONTINUATION_LINE_PATTERN.test(line));
    if (isHeading && !hasMarkers) isInList = LIST_HEADING_PATTERN.test(line);

    if (item) {
      criteria.push(`${item[1]} ${item[2]}`);
    } else if (isInItem) {
      criteria.push(`${criteria.pop()} ${line.trim()}`);
    } else if (marker) {
      isInList = boundary === "BEGIN" && (section === "AC" || section === "DOD");
      if (isInList) removeTrailingHeading(promptLines);
    } else if (!(isInList && isHeading && !hasMarkers)) {
      if (isHeading && promptLines.at(-1) === "") {
        removeTrailingBlankLines(promptLines);
        promptLines.push("");
      }
      promptLines.push(line);
    }
  }
  return { prompt: promptLines.join("\n").replace(/^\s*## Description[ \t]*\n/, ""), criteria };
}
