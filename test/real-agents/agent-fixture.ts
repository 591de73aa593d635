/** Test fixture: the real server on a test machine with one real agent on `PATH`, and a mock model. */
import { existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";
import type { OperationInput } from "../../src/contract/index.ts";
import type { TaskView } from "../../src/contract/views/tasks.ts";
import { writeFiles } from "../support/test-machine.ts";
import { TestServer, type TestServerOptions } from "../support/test-server.ts";
import type { AgentAdapter, AgentSetup } from "./agents.ts";
import { MOCK_API_KEY, MockModel } from "./mock-model.ts";

const ASK_TIMEOUT_SECONDS = 120;

type AgentFixtureOptions = TestServerOptions & { key?: string | null };

class AgentFixture {
  readonly agent: AgentAdapter;
  readonly board: TestServer;
  readonly model: MockModel;
  /** Path of the worktree of T-1. */
  readonly worktree: string;
  private readonly seenAskIds = new Set<string>();

  constructor(
    agent: AgentAdapter,
    model: MockModel,
    { key = MOCK_API_KEY, ...options }: AgentFixtureOptions,
  ) {
    this.agent = agent;
    this.model = model;
    this.board = new TestServer(options);
    this.worktree = join(this.board.home, "worktrees", "T-1");
    this.applySetup(agent.createSetup(model.url));
    if (key) this.applySetup(agent.withKey(key));
    this.linkAgentBinary(agent);
  }

  linkAgentBinary({ bin }: AgentAdapter, directory = this.board.machine.env.PATH): void {
    if (bin) symlinkSync(join(import.meta.dirname, "node_modules/.bin", bin), join(directory, bin));
  }

  async startTask(prompt: string, overrides: Partial<OperationInput<"task.add">> = {}): Promise<void> {
    await this.board.call("task.add", { prompt, agent: this.agent.name, start: true, ...overrides });
  }

  applySetup({ env, user = {}, home = {} }: AgentSetup): void {
    Object.assign(this.board.machine.env, env);
    writeFiles(this.board.machine.env.HOME, user);
    this.board.writeHomeFiles(home);
  }

  /** Returns the content of every file in the user's `HOME` directory, by path. */
  readUserFiles(): Record<string, string> {
    const entries = readdirSync(this.board.machine.env.HOME, { recursive: true, withFileTypes: true });
    const paths = entries
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    return Object.fromEntries(paths.map((path) => [path, readFileSync(path, "utf8")]));
  }

  /** Returns the command lines of the processes whose working directory is `worktree`. */
  listWorktreeProcesses(): string[] {
    return readdirSync("/proc").flatMap((pid) => {
      try {
        return readlinkSync(`/proc/${pid}/cwd`) === this.worktree
          ? readFileSync(`/proc/${pid}/cmdline`, "utf8")
          : [];
      } catch {
        // The `/proc` entry is not a process, or the process has exited.
        return [];
      }
    });
  }

  resolvePath(name: string): string {
    return join(this.worktree, name);
  }

  /** Returns the trimmed content of the worktree file `name`, or null if the file does not exist. */
  readWorktreeFile(name: string): string | null {
    return existsSync(this.resolvePath(name)) ? readFileSync(this.resolvePath(name), "utf8").trim() : null;
  }

  /** Waits until T-1 has an ask that is not in `seenAskIds`. */
  waitForNewAsk(): Promise<TaskView> {
    const hasNewAsk = (task: TaskView) => task.asks.some(({ id }) => !this.seenAskIds.has(id));
    return this.board.waitForTask("T-1", hasNewAsk, ASK_TIMEOUT_SECONDS);
  }

  /** Waits for the next ask and returns it. Throws if the ask's kind is not `kind`. */
  async expectAsk(kind: TaskView["asks"][number]["kind"]) {
    const { asks } = await this.waitForNewAsk();
    const ask = asks.find(({ id }) => !this.seenAskIds.has(id));
    if (ask?.kind !== kind)
      throw new Error(`Expected a ${kind} ask, but got ${JSON.stringify(ask, null, 2)}`);
    this.seenAskIds.add(ask.id);
    return ask;
  }

  async answerAsk(ask: { id: string }, text: string, note?: string): Promise<void> {
    await this.board.call("ask.answer", { id: ask.id, text, note });
  }

  /**
   * Posts `update`, kills the server and restarts it. Only the next run receives `update`, so an orphaned agent cannot
   * consume that run's scene.
   */
  async crashAndRestart(update: string): Promise<void> {
    await this.board.call("task.post", { id: "T-1", text: update });
    await this.board.stop("SIGKILL");
    await this.board.start();
  }

  async waitForDelivery(): Promise<TaskView> {
    await this.expectAsk("review");
    return this.board.call("task.show", { id: "T-1" });
  }
}

/** Does not start the server, so that a test can modify the machine first. */
export async function createAgentFixture(
  context: TestContext,
  agent: AgentAdapter,
  options: AgentFixtureOptions = {},
) {
  const model = await new MockModel().start();
  const fixture = new AgentFixture(agent, model, options);
  context.onTestFinished(async () => {
    await fixture.board.close();
    await model.stop();
    context.expect(fixture.board.log).toBe("");
  });
  return fixture;
}
