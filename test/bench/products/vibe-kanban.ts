import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { getPeerModulesDirectory } from "../peers.ts";
import type { BenchmarkProduct, BenchmarkTask } from "../product.ts";
import { writeStubAgent } from "../stub-agent.ts";
import { PeerProduct } from "./peer-product.ts";

const ARCHIVE_PATH = join(
  getPeerModulesDirectory("vibe-kanban"),
  `vibe-kanban/dist/linux-${process.arch}/vibe-kanban.zip`,
);
const STATUSES = { todo: "todo", working: "inprogress", review: "inreview", done: "done" };
const SETTINGS = {
  analytics_enabled: false,
  disclaimer_acknowledged: true,
  onboarding_acknowledged: true,
  github_login_acknowledged: true,
  telemetry_acknowledged: true,
};

const uuidToBlob = (uuid: string) => Buffer.from(uuid.replaceAll("-", ""), "hex");

export default class VibeKanbanProduct extends PeerProduct implements BenchmarkProduct {
  private readonly program = join(this.machine.directory, "vibe-kanban");
  private readonly firstTaskId = randomUUID();
  /** Matches any event for the first task, because Vibe Kanban does not always send an event with the new title. */
  readonly changeNotice = this.firstTaskId;
  private project = "";

  async seed(tasks: BenchmarkTask[]) {
    const { directory, env } = this.machine;
    Object.assign(env, { HOST: "127.0.0.1", PORT: this.port });
    execFileSync("unzip", ["-q", ARCHIVE_PATH, "-d", directory]);
    chmodSync(this.program, 0o755);
    // Vibe Kanban starts Claude Code through `npx`.
    writeStubAgent(join(env.PATH, "npx"));
    await this.start();
    const project = { name: "shop", git_repo_path: this.repository, use_existing_repo: true };
    this.project = (await this.callApi("POST", "projects", project)).id;
    await this.stop();

    const dataDirectory = join(env.HOME, ".local/share/vibe-kanban");
    const config = join(dataDirectory, "config.json");
    writeFileSync(config, JSON.stringify({ ...JSON.parse(readFileSync(config, "utf8")), ...SETTINGS }));
    const database = new DatabaseSync(join(dataDirectory, "db.sqlite"));
    const insert = database.prepare(
      "INSERT INTO tasks (id, project_id, title, description, status) VALUES (?, ?, ?, ?, ?)",
    );
    database.exec("BEGIN");
    for (const { number, title, body, stage } of tasks) {
      insert.run(
        uuidToBlob(number === 1 ? this.firstTaskId : randomUUID()),
        uuidToBlob(this.project),
        title,
        body,
        STATUSES[stage],
      );
    }
    database.exec("COMMIT");
    database.close();
    await this.start();
  }

  start = () => this.startServer([this.program], "/api/health");
  getBoardPage = async () => ({ url: `${this.url}/projects/${this.project}/tasks` });
  list = () => this.callApi("GET", `tasks?project_id=${this.project}`);
  loadFirstScreen = this.list;
  create = async (title: string) =>
    (await this.callApi("POST", "tasks", { project_id: this.project, title })).id;
  move = (isDone: boolean) =>
    this.callApi("PUT", `tasks/${this.firstTaskId}`, { status: isDone ? "done" : "todo" });
  setTitle = (title: string) => this.callApi("PUT", `tasks/${this.firstTaskId}`, { title });

  async listen(onMessage: (message: string) => void, signal: AbortSignal) {
    const { body } = await fetch(`${this.url}/api/events`, { signal });
    body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: onMessage }))
      .catch(() => {});
  }

  async prepareRun(id: string) {
    const attempt = { task_id: id, executor_profile_id: { executor: "CLAUDE_CODE" }, base_branch: "main" };
    return () => this.callApi("POST", "task-attempts", attempt);
  }

  private async callApi(method: string, path: string, body?: unknown) {
    const { success, data, message } = await this.sendRequest(method, `/api/${path}`, body);
    if (!success) throw new Error(message);
    return data;
  }
}
