/** Runs the real server in a temporary home, with a real repository and the scripted agent. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { type ApiClient, createClient } from "../../src/contract/client.ts";
import { type OperationInput, operationRoutes } from "../../src/contract/index.ts";
import type { TaskView } from "../../src/contract/views/tasks.ts";
import { mergeChatEntries } from "../../src/core/history/chat.ts";
import type { AgentScript } from "../../src/demo/scripted-agent/script.ts";
import { ensureOwnerToken } from "../../src/storage/credentials/secrets.ts";
import { Home } from "../../src/storage/files/home.ts";
import { createRepository, createTestMachine, runGit, type TestMachine, writeFiles } from "./test-machine.ts";

export const BUNDLE_DIRECTORY = resolve(process.env.TEST_BUNDLE ?? join(import.meta.dirname, "../../dist"));

export type ScriptSteps = AgentScript["scenes"][number]["steps"];

export interface TestServerOptions {
  /** Script of the default agent, `scripted`: a complete script, or the steps to run for every prompt. */
  script?: AgentScript | ScriptSteps;
  /** Files of the project `shop`. Null creates no project and no agent, as on a first run. */
  repository?: Record<string, string> | null;
  /** Files to write in the home before the server starts, by relative path. */
  files?: Record<string, string>;
  env?: Record<string, string>;
  /** Programs to omit from `PATH`. */
  without?: string[];
}

const DEFAULT_SCRIPT_STEPS: ScriptSteps = [
  { write: "hello.txt", text: "Hello\n" },
  { say: "I wrote hello.txt." },
];

export class TestServer {
  readonly machine: TestMachine;
  readonly home: string;
  program = join(BUNDLE_DIRECTORY, "cli.js");
  repository = "";
  url = "";
  token = "";
  /** The server's accumulated stderr. */
  log = "";
  client!: ApiClient;
  private server: ChildProcess | null = null;

  constructor({
    script = DEFAULT_SCRIPT_STEPS,
    repository,
    files = {},
    env,
    without,
  }: TestServerOptions = {}) {
    this.machine = createTestMachine({ without });
    this.home = join(this.machine.directory, "home");
    Object.assign(this.machine.env, env, { MISSIONCTL_HOME: this.home });
    if (repository !== null) {
      this.repository = createRepository(this.machine, "shop", repository);
      this.writeHomeFiles({ "projects/shop.md": `---\npath: ${this.repository}\n---\n` });
      this.addAgent("scripted", script);
      this.writeHomeFiles({ "config.yaml": "format: 1\ndefaults:\n  agent: scripted\n" });
    }
    this.writeHomeFiles(files);
  }

  call: ApiClient["call"] = (name, input) => this.client.call(name, input);

  /** Writes `files` directly into the home, like an external editor. */
  writeHomeFiles(files: Record<string, string>): void {
    writeFiles(this.home, files);
  }

  runGit(...args: string[]): string {
    return runGit(this.machine, this.repository, ...args);
  }

  /** Adds the scripted agent `name`, or replaces its script for subsequent runs. */
  addAgent(name: string, script: AgentScript | ScriptSteps): void {
    const file = join(this.machine.directory, `${name}.json`);
    writeFiles(this.machine.directory, {
      [`${name}.json`]: JSON.stringify(Array.isArray(script) ? { scenes: [{ steps: script }] } : script),
    });
    this.writeHomeFiles({ [`agents/${name}.md`]: `---\npreset: scripted\ncommand: [${file}]\n---\n` });
  }

  /** Starts the server. A restart after `stop` reuses the port. */
  async start(): Promise<this> {
    const port = this.url ? new URL(this.url).port : "0";
    const args = [this.program, "serve", "--port", port, "--no-open", "--json"];
    const server = spawn(process.execPath, args, {
      env: this.machine.env,
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
    this.server = server;
    server.stderr?.on("data", (chunk) => {
      this.log += chunk;
    });
    const [line] = await Promise.race([
      once(createInterface(server.stdout as never), "line"),
      once(server, "close").then(() => []),
    ]);
    if (!line) throw new Error(`The server did not start: ${this.log}`);
    this.url = JSON.parse(line).url;
    this.token = ensureOwnerToken(new Home(this.home));
    this.client = createClient({
      url: this.url,
      routes: operationRoutes,
      source: "api",
      getToken: () => this.token,
    });
    return this;
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    const { server } = this;
    if (!server || server.exitCode !== null || server.signalCode !== null) return;
    server.kill(signal);
    await once(server, "exit");
  }

  async close(): Promise<void> {
    if (this.server) await this.stop();
    else await this.runCli("stop");
    rmSync(this.machine.directory, { recursive: true, force: true, maxRetries: 5 });
  }

  async runCli(...args: (string | { input: string })[]) {
    const cliArgs = args.filter((arg) => typeof arg === "string");
    const child = spawn(process.execPath, [this.program, ...cliArgs], {
      env: this.machine.env,
      cwd: this.machine.directory,
    });
    child.stdin.on("error", () => {}).end(args.find((arg) => typeof arg === "object")?.input);
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    return { code: code as number, stdout, stderr };
  }

  /** Returns a single-use URL that signs a browser in. */
  async createSignInLink(): Promise<string> {
    return (await this.call("open", {})).url;
  }

  /**
   * Polls task `id` until its status or state equals `expected`, or the predicate `expected` is truthy. Throws after
   * `timeoutSeconds`, or if the task fails while `expected` is a string.
   */
  async waitForTask(
    id: string,
    expected: string | ((task: TaskView) => unknown),
    timeoutSeconds = 100,
  ): Promise<TaskView> {
    const isMatch =
      typeof expected === "string"
        ? (task: TaskView) => task.status === expected || task.state === expected
        : expected;
    for (const deadline = Date.now() + timeoutSeconds * 1000; ; await sleep(20)) {
      const task = await this.call("task.show", { id });
      if (isMatch(task)) return task;
      if (Date.now() > deadline || (task.state === "failed" && typeof expected === "string")) {
        throw new Error(`${id} is ${task.state}, not ${expected}: ${JSON.stringify(task.asks)}\n${this.log}`);
      }
    }
  }

  /** Creates and starts a task, and waits until it reaches `status`. */
  async runTask(input: Partial<OperationInput<"task.add">> = {}, status = "review"): Promise<TaskView> {
    const { id } = await this.call("task.add", { prompt: "Say hello", start: true, ...input });
    return this.waitForTask(id, status);
  }

  /** Returns the text of every transcript line of `type` in task `id`: prompts, agent messages or thoughts. */
  async getTranscript(id: string, type: "prompt" | "text" | "thought"): Promise<string[]> {
    const { items } = await this.call("task.log", { id, limit: 10_000 });
    return mergeChatEntries(items).flatMap((entry) =>
      "line" in entry && entry.line.type === type ? entry.line.text : [],
    );
  }

  /** Returns the events of task `id`, oldest first. */
  async listEvents(id: string) {
    return (await this.call("task.timeline", { id, limit: 10_000 })).items.reverse();
  }
}
