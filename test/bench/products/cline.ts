import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { getPeerModulesDirectory } from "../peers.ts";
import type { BenchmarkProduct, BenchmarkTask } from "../product.ts";
import { writeStubAgent } from "../stub-agent.ts";
import { PeerProduct } from "./peer-product.ts";

const CLI_COMMAND = ["node", join(getPeerModulesDirectory("cline"), "kanban/dist/cli.js")];
const COLUMNS = { todo: "backlog", working: "in_progress", review: "review", done: "trash" };

function createCard(title: string, prompt: string) {
  const now = Date.now();
  return {
    id: randomUUID(),
    title,
    prompt,
    startInPlanMode: false,
    baseRef: "main",
    createdAt: now,
    updatedAt: now,
  };
}

/**
 * Cline's API can only save the entire board, so this adapter holds the board state in memory, as Cline's web client
 * does.
 */
export default class ClineProduct extends PeerProduct implements BenchmarkProduct {
  private columns: { id: string; title: string; cards: ReturnType<typeof createCard>[] }[] = [];
  private firstCard: ReturnType<typeof createCard>;
  private workspace = "";

  async seed(tasks: BenchmarkTask[]) {
    Object.assign(this.machine.env, { KANBAN_NO_AUTO_UPDATE: "1", KANBAN_RUNTIME_PORT: this.port });
    writeStubAgent(join(this.machine.env.PATH, "claude"));
    await this.start();
    this.workspace = (await this.sendMutation("projects.add", { path: this.repository })).project.id;
    this.headers = { "x-kanban-workspace-id": this.workspace };
    this.columns = Object.entries(COLUMNS).map(([stage, id]) => ({
      id,
      title: id,
      cards: tasks.filter((task) => task.stage === stage).map(({ title, body }) => createCard(title, body)),
    }));
    this.firstCard = this.columns[0].cards[0];
    await this.saveBoard();
  }

  start = () =>
    this.startServer([
      ...CLI_COMMAND,
      "--no-open",
      "--host",
      "127.0.0.1",
      "--port",
      this.port,
      "--skip-shutdown-cleanup",
    ]);
  getBoardPage = async () => ({
    url: `${this.url}/${this.workspace}`,
    storage: { "kanban.onboarding.dialog.shown": "true" },
  });
  loadFirstScreen = () => this.sendRequest("GET", "/api/trpc/workspace.getState");
  list = async () => (await this.loadFirstScreen()).result.data.board.columns.flatMap(({ cards }) => cards);
  cliList = () => this.runCommand([...CLI_COMMAND, "task", "list"]);
  cliCreate = (title: string) => this.runCommand([...CLI_COMMAND, "task", "create", "--prompt", title]);

  async create(title: string) {
    const card = createCard(title, title);
    this.columns[0].cards.push(card);
    await this.saveBoard();
    return card.id;
  }

  move(isDone: boolean) {
    for (const column of this.columns) column.cards = column.cards.filter((card) => card !== this.firstCard);
    this.columns.at(isDone ? -1 : 0).cards.unshift(this.firstCard);
    return this.saveBoard();
  }

  setTitle(title: string) {
    this.firstCard.title = title;
    return this.saveBoard();
  }

  /** Waits for the initial board snapshot, so that its transfer is not included in the timing of the next write. */
  async listen(onMessage: (message: string) => void, signal: AbortSignal) {
    const snapshot = Promise.withResolvers<void>();
    const forwardMessage = (message: string) => {
      snapshot.resolve();
      onMessage(message);
    };
    await this.listenToSocket(`/api/runtime/ws?workspaceId=${this.workspace}`, forwardMessage, signal);
    await snapshot.promise;
  }

  async prepareRun(taskId: string) {
    return async () => {
      await this.sendMutation("workspace.ensureWorktree", { taskId, baseRef: "main" });
      await this.sendMutation("runtime.startTaskSession", {
        taskId,
        baseRef: "main",
        prompt: "Run",
        agentId: "claude",
      });
    };
  }

  private saveBoard() {
    return this.sendMutation("workspace.saveState", {
      board: { columns: this.columns, dependencies: [] },
      sessions: {},
    });
  }

  private async sendMutation(name: string, input: unknown) {
    const { data } = (await this.sendRequest("POST", `/api/trpc/${name}`, input)).result;
    if (data.ok === false) throw new Error(data.error);
    return data;
  }
}
