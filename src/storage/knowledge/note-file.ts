/**
 * Lenient parser for Markdown files that Mission Control does not own. Content that cannot be parsed is treated as
 * plain text.
 */
import { readFileSync } from "node:fs";
import { FAILSAFE_SCHEMA, load } from "js-yaml";

interface NoteFile {
  /** `head` is the raw front matter; `getValues` returns the front matter values for lowercase `keys`. */
  head: string;
  getValues(...keys: string[]): string[];
  body: string;
}

const FRONTMATTER_PATTERN = /^---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;

/** Reads `path` as UTF-8 or UTF-16, falling back to Windows-1252. Returns null for a binary file. */
export function readTextWithFallbackEncoding(path: string): string | null {
  const bytes = readFileSync(path);
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  if (!encoding && bytes.includes(0)) return null;
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

function parseFrontmatterEntries(head: string): [string, unknown][] {
  try {
    return Object.entries(load(head, { schema: FAILSAFE_SCHEMA }) ?? {});
  } catch {
    return [];
  }
}

export function parseNote(source: string): NoteFile {
  const text = source.replace(/\r\n?/g, "\n");
  const [frontmatterBlock = "", head = ""] = FRONTMATTER_PATTERN.exec(text) ?? [];
  const fields = parseFrontmatterEntries(head);
  const getValues = (...keys: string[]) =>
    fields
      .filter(([key]) => keys.includes(key.toLowerCase()))
      // Older vaults separate aliases and tags with commas.
      .flatMap(([, value]): unknown => (typeof value === "string" ? value.split(",") : value))
      .flatMap((value) => (typeof value === "string" && value.trim()) || []);
  return { head, getValues, body: text.slice(frontmatterBlock.length).trim() };
}
