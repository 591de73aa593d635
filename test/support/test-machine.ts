/**
 * An isolated environment for each test: a temporary directory, minimal environment variables, and only
 * `ALLOWED_PROGRAMS` and `node` on `PATH`.
 */
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import which from "which";

const ALLOWED_PROGRAMS = [
  ...[
    "git",
    "bwrap",
    "npm",
    "sh",
    "bash",
    "env",
    "ps",
    "setsid",
    "sleep",
    "true",
    "false",
    "echo",
    "printf",
    "test",
  ],
  ...[
    "cat",
    "ls",
    "touch",
    "mkdir",
    "rm",
    "mv",
    "cp",
    "ln",
    "chmod",
    "head",
    "tail",
    "wc",
    "grep",
    "sed",
    "tr",
    "cut",
  ],
  ...["sort", "find", "basename", "dirname", "uname", "pwd", "id", "date", "readlink", "mktemp", "expr"],
];

export interface TestMachine {
  directory: string;
  env: Record<string, string>;
}

export function createTestMachine({ without = [] as string[] } = {}): TestMachine {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "missionctl-test-")));
  const [binDirectory, userDirectory] = [join(directory, "bin"), join(directory, "user")];
  mkdirSync(binDirectory);
  mkdirSync(userDirectory);
  symlinkSync(process.execPath, join(binDirectory, "node"));
  for (const name of ALLOWED_PROGRAMS.filter((program) => !without.includes(program))) {
    const path = which.sync(name, { nothrow: true });
    if (path) symlinkSync(path, join(binDirectory, name));
  }
  writeFileSync(join(userDirectory, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  return {
    directory,
    env: { PATH: binDirectory, HOME: userDirectory, GIT_CONFIG_NOSYSTEM: "1", LANG: "C.UTF-8" },
  };
}

export function runGit(machine: TestMachine, cwd: string, ...args: string[]): string {
  return execFileSync("git", args, { cwd, env: machine.env, encoding: "utf8", stdio: "pipe" }).trim();
}

export function writeFiles(directory: string, files: Record<string, string>): void {
  mkdirSync(directory, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), text);
  }
}

export function createRepository(
  machine: TestMachine,
  name: string,
  files: Record<string, string> = { "README.md": "# Shop\n" },
) {
  const directory = join(machine.directory, name);
  writeFiles(directory, files);
  runGit(machine, directory, "init", "--initial-branch=main");
  runGit(machine, directory, "add", "--all");
  runGit(machine, directory, "commit", "--message=First");
  return directory;
}
