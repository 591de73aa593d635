/** Identifies the secret values that must be excluded from the search index. */
import { readFileSync } from "node:fs";
import { parseJsonLine } from "../files/json-lines.ts";

/** These files contain only token digests, and change whenever a token is used. */
const DIGEST_ONLY_FILES = ["secrets/tokens.jsonl", "secrets/browsers.jsonl"];

/**
 * Returns the secrets in `file`; `source` is its path relative to the home. In a connection file, only the tokens and
 * the URL are secret.
 */
export function readSecretValues(source: string, file: string): string[] {
  if (DIGEST_ONLY_FILES.includes(source)) return [];
  let text: string;
  try {
    text = readFileSync(file, "utf8").trim();
  } catch {
    return [];
  }
  const connection = source.startsWith("secrets/connections/") && parseJsonLine(text);
  if (!connection) return [text];
  return Object.entries(connection).flatMap(([name, value]) =>
    /token$|^url$/i.test(name) && typeof value === "string" ? value : [],
  );
}
