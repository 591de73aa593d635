/**
 * The generated section of a dossier that lists its operations. The begin marker contains a hash of each generated
 * line, so that any other line is identified as user text, even in an outdated copy of the file.
 */
import type { Task } from "../../core/task/task.ts";
import { computeShortHash, findFencedLineIndexes, trimBlankLines } from "./markdown-lines.ts";

const BEGIN_MARKER_PATTERN = /^\s*<!-- operations:begin((?: [0-9a-f]{6})*) -->(.*)$/s;
const END_MARKER_PATTERN = /^(.*)<!-- operations:end -->(.*)$/s;
const SECTION_HEADING = "## Operations";
const EMPTY_LIST_TEXT = "None yet.";
const SECTION_FOOTER =
  "_Rendered from the files in `operations/`. Change an operation in its own file; text typed here moves below._";

/**
 * Pasting or merging can duplicate the section. Removing each copy takes one pass over the text, so copies beyond this
 * limit remain part of the brief.
 */
const MAX_SECTION_COPY_COUNT = 10;

type ListedOperation = Pick<Task, "id" | "title" | "status" | "agent" | "needs" | "file">;

/**
 * Hashes `line` without whitespace, bullets and emphasis, so that reformatting by an editor does not count as a user
 * edit.
 */
function hashNormalizedLine(line: string): string {
  return computeShortHash(line.normalize().replace(/^\s*[-*+]\s|[*_\s]+/g, ""));
}

const STATIC_LINE_HASHES = [SECTION_HEADING, EMPTY_LIST_TEXT, SECTION_FOOTER].map(hashNormalizedLine);

function renderOperationLine({ id, title, status, agent, needs, file }: ListedOperation): string {
  const link = encodeURIComponent(file.slice(file.lastIndexOf("/") + 1))
    .replaceAll("(", "%28")
    .replaceAll(")", "%29");
  const details = [status, agent, needs.length > 0 && `needs ${needs.join(", ")}`].filter(Boolean);
  return `- [${id}](operations/${link}) ${title.replaceAll("<!--", "&lt;!--")} — ${details.join(", ")}`.replace(
    /\s+/g,
    " ",
  );
}

export function renderOperationsSection(operations: ListedOperation[]): string {
  const lines = operations.map(renderOperationLine);
  const hashes = lines.map((line) => ` ${hashNormalizedLine(line)}`).join("");
  const list = lines.join("\n") || EMPTY_LIST_TEXT;
  return `<!-- operations:begin${hashes} -->\n${SECTION_HEADING}\n\n${list}\n\n${SECTION_FOOTER}\n<!-- operations:end -->`;
}

function joinBlocks(...parts: string[]): string {
  return parts.map(trimBlankLines).filter(Boolean).join("\n\n");
}

export function assembleDossierBody(before: string, section: string, after: string): string {
  return `\n${joinBlocks(before, section, after)}\n`;
}

/**
 * Splits `body` around the Operations section, or returns null if there is none. `after` starts with any user text from
 * between the markers.
 */
export function findOperationsSection(body: string) {
  if (!body.includes("<!-- operations:begin")) return null;
  const lines = body.split("\n");
  const fencedIndexes = findFencedLineIndexes(lines);
  const beginIndex = lines.findIndex(
    (line, index) => BEGIN_MARKER_PATTERN.test(line) && !fencedIndexes.has(index),
  );
  const [, hashes = "", beginMarkerSuffix] = BEGIN_MARKER_PATTERN.exec(lines[beginIndex] ?? "") ?? [];
  if (beginMarkerSuffix === undefined) return null;
  const generatedHashes = new Set([...STATIC_LINE_HASHES, ...hashes.split(" ")]);
  const isGeneratedLine = (line: string) => generatedHashes.has(hashNormalizedLine(line));
  const followingLines = lines.slice(beginIndex + 1);
  const nextMarkerIndex = followingLines.findIndex(
    (line) => END_MARKER_PATTERN.test(line) || BEGIN_MARKER_PATTERN.test(line),
  );
  const endMarkerText = END_MARKER_PATTERN.exec(followingLines[nextMarkerIndex] ?? "")?.slice(1);
  // If the end marker is missing, the section ends at the first non-blank line that was not generated.
  const endIndex = endMarkerText
    ? nextMarkerIndex
    : [...followingLines, "."].findIndex((line) => line.trim() && !isGeneratedLine(line));
  const sectionLines = followingLines.slice(0, endIndex);
  const userText = joinBlocks(
    beginMarkerSuffix,
    sectionLines.filter((line) => !isGeneratedLine(line)).join("\n"),
    ...(endMarkerText ?? []),
  );
  const generatedLines = [
    `<!-- operations:begin${hashes} -->`,
    ...sectionLines.filter((line) => !line.trim() || isGeneratedLine(line)),
  ];
  return {
    before: lines.slice(0, beginIndex).join("\n"),
    section: [...generatedLines, "<!-- operations:end -->"].join("\n"),
    hasUserEdits: userText !== "" || !endMarkerText,
    after: joinBlocks(userText, followingLines.slice(endMarkerText ? endIndex + 1 : endIndex).join("\n")),
  };
}

export function removeOperationsSection(body: string): string {
  let text = body;
  for (let count = 0; count < MAX_SECTION_COPY_COUNT; count++) {
    const match = findOperationsSection(text);
    if (!match) break;
    text = assembleDossierBody(match.before, "", match.after);
  }
  return text;
}
