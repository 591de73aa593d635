/** Detects the format of a file or directory and reads its tasks. This module never writes to the source. */
import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { DomainError } from "../../core/errors/domain-error.ts";
import { readBacklog } from "./backlog.ts";
import { readCsv } from "./csv.ts";
import { extractJson, readJsonTable } from "./json.ts";
import type { ImportSource, ProgressReporter } from "./source.ts";
import { convertTableToSource } from "./table.ts";
import { readVibeKanban } from "./vibe-kanban.ts";

interface ImportFileOptions {
  encoding?: string;
  columns?: Record<string, string>;
}

const SQLITE_SIGNATURE = "SQLite format 3\0";
const ZIP_SIGNATURE = "PK\x03\x04";
const MAX_TEXT_FILE_BYTES = 100_000_000;

const hasSignature = (bytes: Buffer, signature: string) =>
  bytes.toString("latin1", 0, signature.length) === signature;

function decodeText(bytes: Buffer, encoding = "utf-8"): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new DomainError(
      "invalid",
      `The file cannot be read as ${encoding} text. Save it as CSV UTF-8, or name its encoding, as in \`--encoding windows-1252\` or \`--encoding utf-16\`.`,
    );
  }
}

export async function readSourceFromBytes(
  bytes: Buffer,
  { encoding, columns = {} }: ImportFileOptions,
  reportProgress: ProgressReporter,
): Promise<ImportSource> {
  if (hasSignature(bytes, SQLITE_SIGNATURE)) return readVibeKanban({ bytes }, reportProgress);
  if (hasSignature(bytes, ZIP_SIGNATURE))
    throw new DomainError(
      "invalid",
      "This is a workbook or a zip archive. Save the sheet as CSV UTF-8, and import that.",
    );
  const text = decodeText(bytes, encoding);
  const json = extractJson(text);
  const table = await (json
    ? readJsonTable(json, columns, reportProgress)
    : readCsv(text, columns, reportProgress));
  return convertTableToSource(table, columns, reportProgress);
}

function isSqliteFile(path: string): boolean {
  const descriptor = openSync(path, "r");
  const header = Buffer.alloc(SQLITE_SIGNATURE.length);
  readSync(descriptor, header);
  closeSync(descriptor);
  return hasSignature(header, SQLITE_SIGNATURE);
}

export async function readSourceFromPath(
  path: string,
  options: ImportFileOptions,
  reportProgress: ProgressReporter,
): Promise<ImportSource> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    const databasePath = join(path, "db.sqlite");
    return existsSync(databasePath) && !existsSync(join(path, "backlog"))
      ? readSourceFromPath(databasePath, options, reportProgress)
      : readBacklog(path, reportProgress);
  }
  if (!stats?.isFile())
    throw new DomainError(
      "not_found",
      `There is no file or folder ${path}. For GitHub issues, give github:OWNER/NAME.`,
    );
  if (isSqliteFile(path)) return readVibeKanban({ path }, reportProgress);
  if (stats.size > MAX_TEXT_FILE_BYTES)
    throw new DomainError("too_large", `${path} is over 100 MB. Export it in parts.`);
  return readSourceFromBytes(await readFile(path), options, reportProgress);
}
