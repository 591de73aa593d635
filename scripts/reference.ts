import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { renderReferencePages } from "../src/cli/reference.ts";

for (const [path, text] of Object.entries(renderReferencePages())) {
  const file = join(import.meta.dirname, "..", path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}
