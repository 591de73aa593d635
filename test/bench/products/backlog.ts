import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../support/test-machine.ts";
import { getPeerModulesDirectory } from "../peers.ts";
import type { BenchmarkProduct, BenchmarkTask } from "../product.ts";
import { PeerProduct } from "./peer-product.ts";

const CLI_COMMAND = ["node", join(getPeerModulesDirectory("backlog"), "backlog.md/cli.js")];
/** The native binary is started directly, because the Node launcher would add to its startup time and memory. */
const SERVER_BINARY_PATH = join(
  getPeerModulesDirectory("backlog"),
  `backlog.md-linux-${process.arch}/backlog`,
);
const INIT_ARGS =
  "init Demo --defaults --integration-mode none --include-remote false --auto-open-browser false";
const STATUSES = { todo: "To Do", working: "In Progress", review: "Review", done: "Done" };

const getTaskFileName = ({ number, title }: BenchmarkTask) =>
  `task-${number} - ${title.replaceAll(" ", "-")}.md`;

function renderTaskFile({ number, title, body, stage }: BenchmarkTask): string {
  const frontMatter = `id: TASK-${number}\ntitle: ${title}\nstatus: ${STATUSES[stage]}\nassignee: []\ncreated_date: '2027-01-01 00:00'\ndependencies: []`;
  return `---\n${frontMatter}\n---\n\n## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\n${body}\n<!-- SECTION:DESCRIPTION:END -->\n`;
}

export default class BacklogProduct extends PeerProduct implements BenchmarkProduct {
  readonly changeNotice = "tasks-updated";
  private readonly directory = join(this.repository, "backlog");
  private secondTaskFileName = "";

  async seed(tasks: BenchmarkTask[]) {
    await this.runCommand([...CLI_COMMAND, ...INIT_ARGS.split(" ")]);
    const config = readFileSync(join(this.directory, "config.yml"), "utf8");
    writeFiles(this.directory, {
      "config.yml": config.replace(/^statuses: .*/m, `statuses: ${JSON.stringify(Object.values(STATUSES))}`),
      ...Object.fromEntries(tasks.map((task) => [`tasks/${getTaskFileName(task)}`, renderTaskFile(task)])),
    });
    this.secondTaskFileName = getTaskFileName(tasks[1]);
    await this.start();
  }

  start = () => this.startServer([SERVER_BINARY_PATH, "browser", "--no-open", "--port", this.port]);
  getBoardPage = async () => ({ url: this.url });
  list = () => this.sendRequest("GET", "/api/tasks");
  loadFirstScreen = this.list;
  search = (query: string) => this.sendRequest("GET", `/api/search?query=${query}&limit=20`);
  create = async (title: string) => (await this.sendRequest("POST", "/api/tasks", { title })).id;
  move = (isDone: boolean) =>
    this.sendRequest("PUT", "/api/tasks/TASK-1", { status: isDone ? "Done" : "To Do" });
  setTitle = (title: string) => this.sendRequest("PUT", "/api/tasks/TASK-1", { title });
  getTaskFile = () => join(this.directory, "tasks", this.secondTaskFileName);
  listen = (onMessage: (message: string) => void, signal: AbortSignal) =>
    this.listenToSocket("/", onMessage, signal);
  cliList = () => this.runCommand([...CLI_COMMAND, "task", "list", "--plain"]);
  cliCreate = (title: string) => this.runCommand([...CLI_COMMAND, "task", "create", title, "--plain"]);
}
