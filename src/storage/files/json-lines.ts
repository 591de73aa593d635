import { existsSync, readFileSync } from "node:fs";
import type { z } from "zod";

export function parseJsonLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/**
 * Returns the lines of the JSON Lines file `file` that match `schema`, or an empty array if the file does not exist.
 */
export function readJsonLines<Line>(file: string, schema: z.ZodType<Line>): Line[] {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  return lines.flatMap((line) => schema.safeParse(parseJsonLine(line)).data ?? []);
}
