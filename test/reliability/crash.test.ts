import { expect, test } from "vitest";
import { runCrashTest } from "./crash.ts";

/** Set the environment variable `KILLS=500` for the long version. */
const KILL_COUNT = Number(process.env.KILLS ?? 20);

test.runIf(process.platform === "linux").each([
  ["as the machine allows", []],
  ["with no sandbox", ["bwrap"]],
])(
  "SIGKILLs under load lose no write, tear no file and orphan no process, %s",
  { timeout: 200_000 + KILL_COUNT * 5000 },
  async (name, without) => {
    const result = await runCrashTest(KILL_COUNT / 2, { seed: Number(process.env.SEED ?? 1), without });
    if (process.env.KILLS) console.log(name, result);
    expect(result.tasks).toBeGreaterThan(0);
    expect(result.servers).toBeGreaterThan(0);
  },
);
