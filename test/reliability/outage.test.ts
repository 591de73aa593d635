import { execFile, spawnSync } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";

const hasNamespaces = spawnSync("unshare", ["--net", "--map-root-user", "true"]).status === 0;

test.runIf(hasNamespaces)(
  "tasks complete once each while workers die and are cut off, and the broker and the server restart",
  async () => {
    const { stdout } = await promisify(execFile)(process.execPath, [
      join(import.meta.dirname, "outage.ts"),
      "12",
    ]);
    expect(stdout).toContain("12 tasks reached Review");
  },
  400_000,
);
