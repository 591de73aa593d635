/**
 * Helpers for the merge tests: an agent script that runs a shell command selected by the prompt, and repository
 * snapshots.
 */
import { chmodSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { OperationInput } from "../../src/contract/index.ts";
import type { AgentScript } from "../../src/demo/scripted-agent/script.ts";
import { writeFiles } from "../support/test-machine.ts";
import type { TestServer } from "../support/test-server.ts";

export const SAMPLE_FILE_TEXT = "one\ntwo\nthree\nfour\nfive\nsix\nseven\n";

/**
 * Returns a script that runs `commands[name]` if the prompt contains `[name]`. `priorityScenes` match first; other
 * prompts change nothing.
 */
export function buildCommandScript(
  commands: Record<string, string>,
  priorityScenes: AgentScript["scenes"] = [],
): AgentScript {
  const scenes = Object.entries(commands).map(([name, run]) => ({
    when: `\\[${name}\\]`,
    steps: [{ run, unasked: true }, { say: `Did ${name}.` }],
  }));
  return { scenes: [...priorityScenes, ...scenes, { steps: [{ say: "Nothing to do." }] }] };
}

export function runNamedTask(
  board: TestServer,
  name: string,
  input: Partial<OperationInput<"task.add">> = {},
) {
  return board.runTask({ prompt: `Do [${name}]`, title: `Do ${name}`, ...input });
}

export function commitFiles(board: TestServer, files: Record<string, string>): void {
  writeFiles(board.repository, files);
  board.runGit("add", "--", ...Object.keys(files));
  board.runGit("commit", "--no-verify", "--message=By hand", "--", ...Object.keys(files));
}

export function writeGitHook(directory: string, name: string, script: string): void {
  writeFiles(directory, { [name]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(directory, name), 0o755);
}

export function readTextFile(directory: string, name: string): string {
  return readFileSync(join(directory, name), "utf8");
}

export function readDirectoryFiles(directory: string): Record<string, string> {
  const names = readdirSync(directory, { recursive: true, encoding: "utf8" }).filter(
    (name) => !/^\.git(\/|$)/.test(name) && lstatSync(join(directory, name)).isFile(),
  );
  return Object.fromEntries(names.map((name) => [name, readTextFile(directory, name)]));
}

export function snapshotRepository(board: TestServer) {
  const worktrees = board.runGit("worktree", "list", "--porcelain");
  const directories = [...worktrees.matchAll(/^worktree (.*)$/gm)].map(([, directory = ""]) => directory);
  return {
    worktrees,
    refs: board.runGit("for-each-ref"),
    reflog: board.runGit("reflog", "main"),
    index: board.runGit("ls-files", "--stage"),
    files: directories.map(readDirectoryFiles),
  };
}
