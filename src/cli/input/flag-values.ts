/** Converts command-line values to operation input values. */
import { readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type InputField, parseInputFieldValue, parseScalar } from "../../contract/schemas/input-field.ts";
import type { FileUpload } from "../../contract/schemas/input-schemas.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { TASK_LIMITS } from "../../core/task/vocabulary.ts";
import { readStdinText } from "./stdin.ts";

/** For these fields, `-` means standard input, which suits long text and keeps secrets out of the shell history. */
const STDIN_FIELD_PATTERN =
  /^(?:prompt|text|context|instructions|goals|message|comment|note|body|key|url)$|(?:secrets?|token)$/i;
const COMMA_SEPARATED_FIELDS = ["labels", "needs", "restrictions", "agents"];

/** A query is sent in the URL, whose length is limited. Search uses only the first terms anyway. */
const MAX_QUERY_LENGTH = 1000;

export function isJsonField({ name, type, itemType }: InputField): boolean {
  return name !== "attachments" && (type === "object" || (type === "list" && itemType === "map"));
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

function readUpload(path: string): FileUpload {
  if (!isFile(path)) throw new DomainError("not_found", `There is no file ${path} to attach.`);
  if (statSync(path).size > TASK_LIMITS.pdfBytes)
    throw new DomainError("too_large", `${path} is too large: an image may be 5 MB, and PDFs 32 MB in all.`);
  return { name: basename(path), data: readFileSync(path, "base64") };
}

function resolveText(field: InputField, rawText: string): string | Promise<string> {
  return rawText === "-" && STDIN_FIELD_PATTERN.test(field.name) ? readStdinText() : rawText;
}

/** Parses `NAME=value`. `NAME` alone yields null, which removes the entry. */
async function parseMapEntry(field: InputField, pair: string): Promise<[string, unknown]> {
  const [name = "", rawText] = pair.split(/=(.*)/s);
  return [
    name,
    rawText === undefined ? null : parseScalar(field.itemType, await resolveText(field, rawText)),
  ];
}

export async function parseFieldValue(
  field: InputField,
  rawValue: string | string[] | boolean,
): Promise<unknown> {
  if (typeof rawValue === "boolean") return rawValue;
  const texts = [rawValue].flat();
  if (field.name === "id" && texts.length > 1) return texts;
  if (field.name === "attachments") return texts.map(readUpload);
  if (field.name === "query") return texts.join(" ").slice(0, MAX_QUERY_LENGTH);
  // The agent runs in a worktree, where a relative path would resolve differently.
  if (field.name === "command" && field.type === "list")
    return texts.map((arg) => (/[./]/.test(arg) && arg.length < 250 && isFile(arg) ? resolve(arg) : arg));
  if (isJsonField(field))
    return field.type === "list" ? texts.flatMap((text) => JSON.parse(text)) : JSON.parse(texts[0] ?? "");
  if (field.type === "map")
    return Object.fromEntries(await Promise.all(texts.map((pair) => parseMapEntry(field, pair))));
  if (field.type === "list") {
    const items = COMMA_SEPARATED_FIELDS.includes(field.name)
      ? texts.flatMap((text) => text.split(",").map((item) => item.trim()))
      : texts;
    return parseInputFieldValue(field, items.filter(Boolean));
  }
  return rawValue === "" && field.isNullable
    ? null
    : parseInputFieldValue(field, [await resolveText(field, texts[0] ?? "")]);
}
