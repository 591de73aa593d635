/** Parses and patches Markdown files with YAML front matter, the format of tasks, projects, agents and environments. */
import { isDeepStrictEqual } from "node:util";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import type { FrontmatterKeyOptions } from "../../core/task/field-definition.ts";
import { FileError } from "../files/disk.ts";
import { editPreservingLineEndings, normalizeLineEndings } from "./line-endings.ts";
import type { ValueReader } from "./value-readers.ts";
import { findKeyLine, normalizeKey, normalizeYaml, patchYaml, readYaml, type YamlKeyChange } from "./yaml.ts";

interface FieldFormat<Value> extends FrontmatterKeyOptions {
  read: ValueReader<NonNullable<Value>>;
}

export interface FrontmatterFormat<Frontmatter> {
  fields: { [Key in keyof Frontmatter]-?: FieldFormat<Frontmatter[Key]> };
  defaults: Frontmatter;
  /** Throws if the combination of fields is invalid. */
  validate?(head: Frontmatter, body: string): void;
}

const OPENING_DELIMITER_PATTERN = /^\s*---[ \t]*\n/;
const COMPLEX_YAML_PATTERN = /^[ ?]|[{&*|>]/m;
const CLOSING_DELIMITER_PATTERN = /(?<=^|\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/;

function splitFrontmatter(text: string) {
  const opening = OPENING_DELIMITER_PATTERN.exec(text)?.[0];
  if (!opening) return { opening: "", yaml: "", closing: "", body: text };
  const remainingText = text.slice(opening.length);
  const closing = CLOSING_DELIMITER_PATTERN.exec(remainingText);
  if (!closing) throw new FileError(1, "The fields that begin here never end. Close them with a line `---`.");
  const body = remainingText.slice(closing.index + closing[0].length);
  return { opening, yaml: remainingText.slice(0, closing.index), closing: closing[0], body };
}

function listNormalizedKeys(key: string, field: { aliases?: string[] }): string[] {
  return [key, ...(field.aliases ?? [])].map(normalizeKey);
}

function isBlank(raw: unknown): boolean {
  return (
    raw === null || (typeof raw === "string" && raw.trim() === "") || (Array.isArray(raw) && raw.length === 0)
  );
}

export function createFrontmatterCodec<Frontmatter extends object>(format: FrontmatterFormat<Frontmatter>) {
  const fields = Object.entries(format.fields) as [keyof Frontmatter & string, FieldFormat<unknown>][];
  const fieldsByKey = new Map(
    fields.flatMap((entry) => listNormalizedKeys(...entry).map((name) => [name, entry])),
  );

  /**
   * Quotes the values of `keepsHash` fields that contain ` #`, so that YAML does not truncate them. If `changes` is
   * given, only changed fields are quoted.
   */
  function quoteHashes(yaml: string, changes?: Partial<Frontmatter>): string {
    if (!yaml.includes(" #")) return yaml;
    return yaml.replace(
      /^(\w+): +([^\s"'|>[{&*!#][^#\n]* #\S.*)$/gm,
      (line, rawKey: string, value: string) => {
        const [key, field] = fieldsByKey.get(normalizeKey(rawKey)) ?? [];
        return key && field?.keepsHash && (!changes || changes[key] !== undefined)
          ? `${rawKey}: ${JSON.stringify(value.trim())}`
          : line;
      },
    );
  }

  function readFields(yaml: string, firstLine: number): Frontmatter {
    const head = { ...format.defaults };
    const rawKeyByField = new Map<string, string>();
    for (const [rawKey, raw] of Object.entries(readYaml(quoteHashes(yaml), firstLine))) {
      const [key, field] = fieldsByKey.get(normalizeKey(rawKey)) ?? [];
      if (!key || !field) continue;
      try {
        if (rawKeyByField.has(key))
          throw new Error(`it means the same as \`${rawKeyByField.get(key)}\` above. Keep one of them.`);
        rawKeyByField.set(key, rawKey);
        if (!isBlank(raw)) Object.assign(head, { [key]: field.read(raw) });
      } catch (error) {
        throw new FileError(
          findKeyLine(yaml, firstLine, rawKey),
          `Cannot read \`${rawKey}\`: ${getErrorMessage(error)}`,
        );
      }
    }
    return head;
  }

  function parse(fileText: string): { head: Frontmatter; body: string } {
    const text = normalizeLineEndings(fileText);
    const nulIndex = text.indexOf("\0");
    if (nulIndex >= 0)
      throw new FileError(
        text.slice(0, nulIndex).split("\n").length,
        "This line holds a NUL byte, as UTF-16 text does. Remove it, or save the file as UTF-8.",
      );
    const { opening, yaml, body } = splitFrontmatter(text);
    const head = readFields(yaml, opening.split("\n").length);
    format.validate?.(head, body);
    return { head, body };
  }

  /**
   * Applies `keyChanges` to `yaml`. With an alias, block scalar or unusual layout, editing one line can affect other
   * fields; the YAML is then normalized first.
   */
  function patchFields(yaml: string, changes: Partial<Frontmatter>, keyChanges: YamlKeyChange[]): string {
    const applyChanges = (text: string) => patchYaml(quoteHashes(text, changes), keyChanges);
    if (!COMPLEX_YAML_PATTERN.test(yaml)) return applyChanges(yaml);
    const oldValues = readFields(yaml, 1);
    try {
      const patchedYaml = applyChanges(yaml);
      const areOtherFieldsUnchanged = isDeepStrictEqual(
        { ...readFields(patchedYaml, 1), ...changes },
        { ...oldValues, ...changes },
      );
      if (areOtherFieldsUnchanged && !CLOSING_DELIMITER_PATTERN.test(patchedYaml)) return patchedYaml;
    } catch {
      // Fall through to normalizing the YAML.
    }
    return applyChanges(normalizeYaml(quoteHashes(yaml)));
  }

  /** Writes the fields in `changes` and passes the body through `editBody`. All other bytes are preserved. */
  function patch(fileText: string, changes: Partial<Frontmatter>, editBody = (body: string) => body): string {
    const keyChanges = fields.flatMap(([key, field]): YamlKeyChange[] => {
      const value = changes[key];
      if (value === undefined) return [];
      const isDefault =
        !field.isAlwaysWritten && JSON.stringify(value) === JSON.stringify(format.defaults[key]);
      return [{ key, names: listNormalizedKeys(key, field), value, isDefault }];
    });
    return editPreservingLineEndings(fileText, (text) => {
      const { opening, yaml, closing, body } = splitFrontmatter(text);
      const newBody = editBody(opening || !body ? body : `\n${body}`);
      const closingDelimiter = closing.endsWith("\n") || !newBody ? closing : `${closing}\n`;
      return (
        (opening || "---\n") +
        patchFields(yaml, changes, keyChanges) +
        (opening ? closingDelimiter : "---\n") +
        newBody
      );
    });
  }

  return { parse, patch };
}
