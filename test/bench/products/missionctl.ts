import { cpSync } from "node:fs";
import { join } from "node:path";
import { TestServer } from "../../support/test-server.ts";
import type { BenchmarkProduct, BenchmarkTask } from "../product.ts";
import { writeStubAgent } from "../stub-agent.ts";

const ROOT_DIRECTORY = join(import.meta.dirname, "../../..");
const STATUSES = { todo: "backlog", working: "active", review: "review", done: "done" };

export class MissionControlProduct implements BenchmarkProduct {
  readonly board = new TestServer();
  private taskCount = 0;
  private startedTaskIds: string[] = [];

  async seed(tasks: BenchmarkTask[]) {
    const { directory, env } = this.board.machine;
    // Starts the server like an installed package: through the launcher, with no `src/` to check the bundle against.
    for (const subdirectory of ["bin", "dist"])
      cpSync(join(ROOT_DIRECTORY, subdirectory), join(directory, "package", subdirectory), {
        recursive: true,
      });
    this.board.program = join(directory, "package", "bin", "missionctl.js");
    env.NODE_COMPILE_CACHE = join(directory, "compiled");
    this.taskCount = tasks.length;
    const files = tasks.map(({ number, title, body, stage }) => [
      `tasks/T-${number}.md`,
      `---\nid: T-${number}\ntitle: ${title}\nstatus: ${STATUSES[stage]}\nproject: shop\n---\n\n${body}\n`,
    ]);
    this.board.writeHomeFiles({
      ...Object.fromEntries(files),

      "agents/stand-in.md": `---\ncommand: [${writeStubAgent(join(directory, "stand-in"))}]\n---\n`,
    });
    await this.start();
    await this.prepareSearch();
  }

  async start() {
    await this.board.start();
    return (await this.board.call("status", {})).pid;
  }

  stop = () => this.board.stop();
  getBoardPage = async () => ({ url: await this.board.createSignInLink() });
  loadFirstScreen = () => this.board.call("board.show", {});
  list = async () => (await this.board.call("task.list", { limit: this.taskCount })).items;
  prepareSearch = () => this.board.call("search", { query: "cart", wait: 60 });
  search = async (query: string) => (await this.board.call("search", { query })).items;
  create = async (title: string) => (await this.board.call("task.add", { prompt: title })).id;
  move = (isDone: boolean) =>
    this.board.call("task.move", { id: "T-1", status: isDone ? "done" : "backlog" });
  setTitle = (title: string) => this.board.call("task.edit", { id: "T-1", title });
  getTaskFile = () => join(this.board.home, "tasks", "T-2.md");
  cliList = () => this.runCli("task", "list");
  cliCreate = (title: string) => this.runCli("task", "add", title);

  async listen(onMessage: (message: string) => void, signal: AbortSignal) {
    const changes = this.board.client.streamChanges(null, signal);
    await changes.next();
    const forwardChanges = async () => {
      for await (const { change } of changes) onMessage(JSON.stringify(change));
    };
    forwardChanges().catch(() => {});
  }

  async prepareRun(id: string) {
    this.startedTaskIds.push(id);
    await this.board.call("task.edit", { id, agent: "stand-in" });
    return () => this.board.call("task.start", { id });
  }

  async cancelRuns() {
    await Promise.all(
      this.startedTaskIds.map((id) => this.board.call("task.cancel", { id, reason: "Timed" })),
    );
  }

  private async runCli(...args: string[]) {
    const { code, stderr } = await this.board.runCli(...args);
    if (code !== 0) throw new Error(stderr);
  }
}
