/** A populated home with its server, and fakes of all external services. */
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FakeGitHubServer } from "../../../src/integrations/test-support/fake-github.ts";
import {
  FakeHttpServer,
  type RecordedRequest,
} from "../../../src/integrations/test-support/fake-http-server.ts";
import { FakeSlackServer } from "../../../src/integrations/test-support/fake-slack.ts";
import { addGitHubRemote } from "../../../src/integrations/test-support/github-fixtures.ts";
import { writeFiles } from "../../support/test-machine.ts";
import { TestServer } from "../../support/test-server.ts";
import { type HomeFixtures, populateHome } from "./home/populate-home.ts";
import { Stopwatch } from "./stopwatch.ts";

/** Receives the prompt reports that `agent.ts` posts. */
class PromptListener extends FakeHttpServer {
  readonly reports = new EventEmitter();

  protected override handleRequest({ body }: RecordedRequest) {
    this.reports.emit("prompted", JSON.parse(body).board);
    return {};
  }
}

export class BenchmarkEnvironment {
  readonly board = new TestServer();
  readonly stopwatch = new Stopwatch(this.board);
  readonly github = new FakeGitHubServer();
  readonly slack = new FakeSlackServer();
  readonly webhook = new FakeHttpServer();
  readonly listener = new PromptListener();
  fixtures: HomeFixtures;
  pid = 0;
  private nameCounter = 0;

  /** Populates the home and starts the servers. Resolves once the search index is complete. */
  async open(size: "small" | "large"): Promise<void> {
    const { board } = this;
    const { directory, env } = board.machine;
    await Promise.all(this.fakeServers.map((fakeServer) => fakeServer.start()));
    // `src/cli/start.ts` enables the compile cache in production, so the benchmark enables it too.
    Object.assign(env, { NODE_COMPILE_CACHE: join(directory, "compiled"), GITHUB_API_URL: this.github.url });
    this.fixtures = populateHome(board, size);
    addGitHubRemote(this.github, board);
    writeFiles(directory, { "agent/main.mts": readFileSync(join(import.meta.dirname, "agent.ts"), "utf8") });
    const command = ["node", join(directory, "agent/main.mts"), this.listener.url];
    board.writeHomeFiles({ "agents/patient.md": `---\ncommand: ${JSON.stringify(command)}\n---\n` });
    await board.start();
    this.pid = (await board.call("status", {})).pid;
    while ((await board.call("search", { query: "cart", wait: 60 })).catchingUp);
  }

  createUniqueName = () => `trial-${++this.nameCounter}`;

  /** Removes and returns the id of an unused task with `status`. */
  takeTaskId = (status: keyof HomeFixtures["tasks"]) => this.fixtures.tasks[status].pop();

  /**
   * Calls `start` and waits until the agent `patient` receives a prompt. `tools` is the config of that run's `board`
   * MCP server.
   */
  runUntilPrompted = async <Result>(start: () => Promise<Result>) => {
    const report = once(this.listener.reports, "prompted", { signal: AbortSignal.timeout(60_000) });
    const [result, [tools]] = await Promise.all([start(), report]);
    return { result, tools };
  };

  async close(): Promise<void> {
    await this.board.stop();
    // Deletes in a detached process, because removing a large home takes a minute on some disks.
    spawn("rm", ["-rf", this.board.machine.directory], { detached: true, stdio: "ignore" }).unref();
    await Promise.all(this.fakeServers.map((fakeServer) => fakeServer.close()));
  }

  private get fakeServers() {
    return [this.github, this.slack, this.webhook, this.listener];
  }
}
