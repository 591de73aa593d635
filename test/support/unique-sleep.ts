import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";

/**
 * Returns a `sleep` command with a random duration, and a function that counts its live processes from outside any
 * sandbox.
 */
export function createUniqueSleep() {
  const command = `sleep ${randomInt(1e6, 1e9)}`;
  const listProcessLines = () =>
    execFileSync("ps", ["-Aww", "-o", "stat=,command="], { encoding: "utf8" }).split("\n");
  return {
    command,
    count: () => listProcessLines().filter((line) => line.replace(/^[^Z]\S*\s+/, "") === command).length,
  };
}
