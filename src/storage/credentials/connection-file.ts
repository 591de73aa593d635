import { existsSync, readFileSync } from "node:fs";
import type { z } from "zod";
import { removeFile, writeFile } from "../files/disk.ts";
import type { Home } from "../files/home.ts";
import { parseJsonLine } from "../files/json-lines.ts";

/**
 * The connection settings of one external service. The URL and token are stored in one file so that they are always
 * updated together.
 */
export class ConnectionFile<Value> {
  private readonly file: string;
  private readonly schema: z.ZodType<Value>;

  constructor(home: Home, name: string, schema: z.ZodType<Value>) {
    this.file = home.resolvePath("secrets", "connections", `${name}.json`);
    this.schema = schema;
  }

  read(): Value | null {
    if (!existsSync(this.file)) return null;
    return this.schema.safeParse(parseJsonLine(readFileSync(this.file, "utf8"))).data ?? null;
  }

  write(value: Value | null): void {
    if (value !== null) writeFile(this.file, `${JSON.stringify(value, null, 2)}\n`);
    else if (existsSync(this.file)) removeFile(this.file);
  }
}
