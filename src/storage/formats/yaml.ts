/** Parses manually written YAML, and patches individual keys while preserving the rest of the text. */
import { CORE_SCHEMA, dump, FAILSAFE_SCHEMA, loadAll, nullCoreTag, YAMLException } from "js-yaml";
import { type Document, isCollection, isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
import { FileError } from "../files/disk.ts";

export type YamlMapping = Record<string, unknown>;

/**
 * Parses every non-null scalar as a string, so that `title: 1.10` does not become 1.1. Each field's reader converts the
 * type.
 */
const STRING_SCALAR_SCHEMA = FAILSAFE_SCHEMA.withTags(nullCoreTag);
const MAX_YAML_LENGTH = 300_000;
/** Nested aliases expand exponentially when the values are traversed. */
const MAX_ALIAS_COUNT = 10;
/**
 * Disables the `yaml` library's quadratic duplicate-key check, since `readYaml` has already verified that keys are
 * unique.
 */
const EDIT_OPTIONS = { schema: "failsafe", uniqueKeys: false } as const;

export const YAML_WRITE_OPTIONS = { lineWidth: 0, flowCollectionPadding: false };

/** Normalizes `key` so that `Due Date`, `due_date` and `dueDate` are equal. */
export function normalizeKey(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, "");
}

export function isMapping(value: unknown): value is YamlMapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Parses `text` as a mapping. `firstLine` is the file line on which `text` starts, and is used in errors. */
export function readYaml(text: string, firstLine: number): YamlMapping {
  if (text.length > MAX_YAML_LENGTH) throw new FileError(firstLine, "The YAML is over 300 kB. Shorten it.");
  let documents: unknown[];
  try {
    documents = loadAll(text, { schema: STRING_SCALAR_SCHEMA, maxAliases: MAX_ALIAS_COUNT });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const noBreakSpaceLineIndex = text.split("\n").findIndex((line) => /^[^:]*:\u00A0/.test(line));
    if (noBreakSpaceLineIndex >= 0)
      throw new FileError(
        firstLine + noBreakSpaceLineIndex,
        "A no-break space follows the colon, as in text copied from a web page. Type a plain space.",
      );
    throw new FileError(
      firstLine + (error.mark?.line ?? 0),
      `This is not valid YAML (${error.reason}). Indent with spaces, and put quotes around a value that holds ": " or begins with @, [ or a quote.`,
    );
  }
  const [values, ...extraDocuments] = documents.filter((document) => document !== null);
  if (values === undefined) return {};
  if (extraDocuments.length > 0 || !isMapping(values)) {
    throw new FileError(firstLine, "Expected lines of the form `key: value`, with a space after the colon.");
  }
  return values;
}

/** Re-serializes `text` with one key per line and no aliases. Full-line comments are moved to the top. */
export function normalizeYaml(text: string): string {
  const values = readYaml(text, 1);
  const lines =
    Object.keys(values).length > 0 ? dump(values, { schema: CORE_SCHEMA, noRefs: true, lineWidth: -1 }) : "";
  return (text.match(/^#.*\n/gm) ?? []).join("") + lines.replace(/^\.\.\.\n/m, "");
}

export function findKeyLine(text: string, firstLine: number, key: string): number {
  const index = text.split("\n").findIndex((line) => line.replace(/^\s*["']?/, "").startsWith(key));
  return firstLine + Math.max(index, 0);
}

const PLAIN_SCALAR_PATTERN = /^(?!(?:true|false|null)$)[a-z][\w-]*$/i;

function formatInlineValue(value: unknown): string {
  if (typeof value === "string" ? PLAIN_SCALAR_PATTERN.test(value) : Number.isSafeInteger(value))
    return String(value);
  const dumpValue = (item: unknown) =>
    dump(item, { schema: CORE_SCHEMA, flowLevel: 0, lineWidth: -1 }).trimEnd();
  // Inside a flow sequence, a multi-line string is quoted instead of being written as a block scalar.
  return typeof value === "string" && value.includes("\n")
    ? dumpValue([value]).slice(1, -1)
    : dumpValue(value);
}

/** The offsets of a key and its value in the YAML text. */
interface KeyRange {
  key: string;
  start: number;
  keyEnd: number;
  end: number;
  anchor?: string;
  block?: "list" | "map";
}

/** Matches a line with a key, its complete value and no comment, which is the form that `patchYaml` writes. */
const SIMPLE_LINE_PATTERN = /^(\w+): (?:\w[^#\n]*|\[[\w, -]*\]|'[^'\n]*'|"[^"\\\n]*")(?<!\s)\n/gmy;

/**
 * Fast path that returns null unless every line matches `SIMPLE_LINE_PATTERN`. Most files match, and the full parser
 * would take a quarter of the time of a write.
 */
function scanSimpleKeyRanges(text: string): KeyRange[] | null {
  const ranges = [...text.matchAll(SIMPLE_LINE_PATTERN)].map(({ 0: line, 1: key = "", index: start }) => ({
    key,
    start,
    keyEnd: start + key.length,
    end: start + line.length - 1,
  }));
  return (ranges.at(-1)?.end ?? -1) === text.length - 1 ? ranges : null;
}

/**
 * Finds key ranges with the full parser. Splicing requires each key to start a line, so any other layout is
 * re-serialized first.
 */
function parseKeyRanges(text: string): { text: string; ranges: KeyRange[] } {
  let document: Document = parseDocument(text, { schema: "failsafe" });
  const root = document.contents;
  if (
    isMap(root) &&
    (root.flow || ((root.range?.[0] ?? 0) > 0 && text[(root.range?.[0] ?? 0) - 1] !== "\n"))
  ) {
    root.flow = false;
    text = document.toString(YAML_WRITE_OPTIONS);
    document = parseDocument(text, { schema: "failsafe" });
  }
  const ranges = (isMap(document.contents) ? document.contents.items : []).flatMap(
    ({ key, value }): KeyRange[] => {
      if (!isScalar(key) || !key.range) return [];
      const [start, keyEnd] = key.range;
      const node = isNode(value) ? value : null;
      const end = start + text.slice(start, node?.range?.[1] ?? keyEnd).trimEnd().length;
      const block = isCollection(node) && !node.flow ? (isSeq(node) ? "list" : "map") : undefined;
      return [{ key: String(key.value), start, keyEnd, end, anchor: node?.anchor, block }];
    },
  );
  return { text, ranges };
}

/** Edits a block sequence or mapping in place, preserving its style and the comments on retained items. */
function editBlockCollection(source: string, value: object): string {
  const document: Document = parseDocument(source, EDIT_OPTIONS);
  const node = isMap(document.contents) ? document.contents.items[0]?.value : null;
  if (isSeq(node) && Array.isArray(value)) {
    const existingNodes = new Map(
      node.items.filter(isScalar).map((existingNode) => [existingNode.value, existingNode]),
    );
    node.items = value.map((item) => existingNodes.get(item) ?? createSafeNode(document, item));
  } else if (isMap(node)) {
    node.items = node.items.filter((pair) => String(pair.key) in value);
    for (const [key, item] of Object.entries(value)) {
      if (node.get(key) !== item) node.set(key, createSafeNode(document, item));
    }
  }
  return document.toString(YAML_WRITE_OPTIONS).trimEnd();
}

function createSafeNode(document: Document, value: unknown) {
  const node = document.createNode(value);
  if (isScalar(node) && formatInlineValue(value) !== value) node.type = "QUOTE_DOUBLE";
  return node;
}

export interface YamlKeyChange {
  /** The spelling to use if the key has to be added. */
  key: string;
  /** All accepted spellings of the key, normalized with `normalizeKey`. */
  names: string[];
  value: unknown;
  /** Whether `value` is the default. A default value is omitted unless its line has a comment. */
  isDefault: boolean;
}

/** Applies `changes` to `source`. Every line of the input and the result ends in LF. */
export function patchYaml(source: string, changes: YamlKeyChange[]): string {
  const simpleRanges = scanSimpleKeyRanges(source);
  const { text, ranges } = simpleRanges ? { text: source, ranges: simpleRanges } : parseKeyRanges(source);
  const splices: { start: number; end: number; text: string }[] = [];
  let appendedText = "";
  for (const { key, names, value, isDefault } of changes) {
    const range = ranges.find((candidate) => names.includes(normalizeKey(candidate.key)));
    if (!range) {
      if (!isDefault) appendedText += `${key}: ${formatInlineValue(value)}\n`;
      continue;
    }
    const { start, keyEnd, end } = range;
    const lineEnd = text.indexOf("\n", end) + 1;
    const isSameShape = range.block === (Array.isArray(value) ? "list" : "map");
    if (isDefault && !text.slice(end, lineEnd).includes("#")) {
      splices.push({ start, end: lineEnd, text: "" });
    } else if (isSameShape && typeof value === "object" && value && Object.keys(value).length > 0) {
      splices.push({ start, end, text: editBlockCollection(text.slice(start, end), value) });
    } else {
      const anchor = range.anchor ? `&${range.anchor} ` : "";
      splices.push({
        start,
        end,
        text: `${text.slice(start, keyEnd)}: ${anchor}${formatInlineValue(value)}`,
      });
    }
  }
  splices.sort((left, right) => right.start - left.start);
  return (
    splices.reduce(
      (result, splice) => result.slice(0, splice.start) + splice.text + result.slice(splice.end),
      text,
    ) + appendedText
  );
}
