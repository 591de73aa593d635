import * as fc from "fast-check";
import { expect, test } from "vitest";
import { unwrapShellScript } from "./shell-script.ts";
import { formatShellCommand } from "./tool-calls.ts";

test.each([
  ["/bin/bash -lc 'npm test && ls'", "npm test && ls"],
  ["/usr/bin/zsh -c ls", "ls"],
  [`/bin/bash -lc "echo 'a' \\"b\\" "'$HOME'`, `echo 'a' "b" $HOME`],
])("%s is unwrapped to its script", (commandLine, script) => {
  expect(unwrapShellScript(commandLine)).toBe(script);
});

test.each([
  "./bin/bash -lc ls",
  "/tmp/bin/bash -lc ls",
  "/bin/bash -lc ls; rm -rf .",
  "/bin/bash -lc ls\nrm -rf .",
  "/bin/bash -lc 'cat \"$1\"' _ /etc/passwd",
  '/bin/bash -lc "$(cat script)"',
  "/bin/bash -lc ls > out",
])("%j is left unchanged", (commandLine) => {
  expect(unwrapShellScript(commandLine)).toBe(commandLine);
});

test("any single-quoted script is recovered exactly", () => {
  const scripts = fc.string({ minLength: 1 }).filter((script) => !script.includes("'"));
  fc.assert(
    fc.property(scripts, (script) => {
      expect(unwrapShellScript(formatShellCommand(["/bin/bash", "-lc", script]))).toBe(script);
    }),
  );
});
