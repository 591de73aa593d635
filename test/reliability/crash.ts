/** Sends SIGKILL to the real server and real agents at random times under load, then verifies data integrity. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DomainError } from "../../src/core/errors/domain-error.ts";
import { parseTaskFile } from "../../src/storage/formats/task-file.ts";
import { TestServer } from "../support/test-server.ts";
import { createUniqueSleep } from "../support/unique-sleep.ts";
import { SeededRandom } from "./seeded-random.ts";

const MAX_OPEN_TASK_COUNT = 3;
const MAX_STEPS_BETWEEN_KILLS = 28;

function buildAgentScript(daemon: string) {
  const steps = [
    { run: `setsid ${daemon} >/dev/null 2>&1 &`, unasked: true },
    { write: "work.txt", text: "work\n" },
    { flood: 100 },
    { run: "date +%N >> log.txt; git add . && git commit -qm Step", unasked: true },
    { run: "echo approved > approved.txt" },
    { say: "Done." },
  ];
  return { scenes: [{ steps }] };
}

/** Returns the pid and run id of each agent process of `board`, identified by the script path in its command line. */
function listAgentProcesses(board: TestServer): { pid: number; run: string }[] {
  const lines = execFileSync("ps", ["-Aww", "-o", "pid=,stat=,command="], { encoding: "utf8" }).split("\n");
  const agentLines = lines.filter(
    (line) => line.includes(`${board.machine.directory}/scripted.json`) && !/bwrap|^\s*\d+ Z/.test(line),
  );
  return agentLines.flatMap((line) => {
    const pid = Number.parseInt(line, 10);
    try {
      const run = /MISSIONCTL_RUN_\w+=(T-\d+\.run-\d+)/.exec(
        readFileSync(`/proc/${pid}/environ`, "latin1"),
      )?.[1];
      return run ? { pid, run } : [];
    } catch {
      return [];
    }
  });
}

class LoadGenerator {
  readonly created = new Map<string, string>();
  readonly posted: { id: string; text: string }[] = [];
  readonly estimates = new Map<string, number>();
  isRunning = true;
  private readonly board: TestServer;
  private serial = 0;

  constructor(board: TestServer) {
    this.board = board;
  }

  /** Performs one round of user actions, recording only acknowledged writes. Returns the number of open tasks. */
  async runRound({ adds }: { adds: boolean }): Promise<number> {
    const { call } = this.board;
    const { items } = await call("board.cards", { status: ["queued", "active", "waiting", "review"] });
    if (adds && items.length < MAX_OPEN_TASK_COUNT) {
      const prompt = `Task ${++this.serial}`;
      this.created.set(
        (
          await call("task.add", {
            prompt,
            checks: ["touch litter; sleep 0.1; test -e approved.txt"],
            start: true,
          })
        ).id,
        prompt,
      );
    }
    for (const { id, status, asks } of items) {
      const serial = ++this.serial;
      await call("task.post", { id, text: `Update ${serial}` });
      this.posted.push({ id, text: `Update ${serial}` });
      await call("task.edit", { id, estimate: `${serial}m` });
      this.estimates.set(id, serial);
      for (const ask of asks.filter(({ kind }) => kind !== "review")) {
        assert.equal(ask.kind, "permission", `${id}: ${ask.text}\n${ask.detail}`);
        await call("ask.answer", { id: ask.id, text: "allow" });
      }
      if (status === "review") await call("task.accept", { id });
    }
    return items.length;
  }

  async runUntilStopped(): Promise<void> {
    for (; this.isRunning; await sleep(60)) {
      // Any other error is a connection failure caused by killing the server.
      await this.runRound({ adds: true }).catch((error) => {
        if (error instanceof DomainError || error instanceof assert.AssertionError) throw error;
      });
    }
  }
}

/**
 * Waits for a random number of run events instead of a duration, so that runs progress equally between kills on a slow
 * machine.
 */
async function waitRandomSteps(board: TestServer, random: SeededRandom): Promise<void> {
  let remainingSteps = random.nextInt(MAX_STEPS_BETWEEN_KILLS);
  for await (const { change } of board.client.streamChanges(null)) {
    const isStep =
      change.type === "activity" || (change.type === "timeline" && change.events[0].actor.kind !== "person");
    if (remainingSteps === 0 || (isStep && --remainingSteps === 0)) break;
  }
  await sleep(random.nextInt(30));
}

function assertTaskFilesIntact(board: TestServer): void {
  const directory = join(board.home, "tasks");
  for (const name of readdirSync(directory).filter((file) => file.endsWith(".md"))) {
    assert.match(
      parseTaskFile(readFileSync(join(directory, name), "utf8")).fields.prompt,
      /^Task \d+$/,
      name,
    );
  }
}

async function assertNoDataLoss(board: TestServer, load: LoadGenerator): Promise<void> {
  const posts = Map.groupBy(load.posted, ({ id }) => id);
  for (const [id, prompt] of load.created) {
    const task = await board.call("task.show", { id });
    assert.deepEqual([task.prompt, task.status], [prompt, "done"]);
    assert(Number.parseInt(task.estimate, 10) >= load.estimates.get(id), `${id} lost an edit`);
    const texts = new Set((await board.listEvents(id)).map((event) => event.text));
    for (const { text } of posts.get(id) ?? []) assert(texts.has(text), `${id} lost ${text}`);
    assert.equal(
      board.runGit("show", `${task.branch}:work.txt`, `${task.branch}:approved.txt`),
      "work\napproved",
    );
    assert.equal(
      board.runGit("ls-tree", "--name-only", task.branch, "litter"),
      "",
      `${id} committed a file that its check created`,
    );
    const history = join(board.home, "history", id);
    for (const name of readdirSync(history)) {
      for (const line of readFileSync(join(history, name), "utf8").split("\n").filter(Boolean))
        JSON.parse(line);
    }
  }
  assert.deepEqual((await board.call("problem.list", {})).items, []);
}

export async function runCrashTest(killCount: number, options: { seed: number; without: string[] }) {
  const random = new SeededRandom(options.seed);
  const daemon = createUniqueSleep();
  const files = { "config.yaml": "defaults: {agent: scripted}\nlimits: {running: 2, retries: 1000}\n" };
  const board = await new TestServer({
    script: buildAgentScript(daemon.command),
    files,
    without: options.without,
  }).start();
  const load = new LoadGenerator(board);
  const loadPromise = load.runUntilStopped();
  const killed = { servers: 0, agents: 0 };
  try {
    while (killed.servers + killed.agents < killCount) {
      await Promise.race([waitRandomSteps(board, random), loadPromise]);
      const agents = listAgentProcesses(board);
      for (const [task, taskAgents] of Map.groupBy(agents, ({ run }) => run.split(".")[0])) {
        assert.equal(new Set(taskAgents.map(({ run }) => run)).size, 1, `Two runs are alive on ${task}`);
      }
      const targetAgent = killed.servers > 0 && random.isOneIn(2) && random.pick(agents);
      if (targetAgent) {
        killed.agents += Number(
          await Promise.try(() => process.kill(targetAgent.pid, "SIGKILL")).catch(() => false),
        );
        continue;
      }
      await board.stop("SIGKILL");
      killed.servers++;
      assertTaskFilesIntact(board);
      await board.start();
    }
    load.isRunning = false;
    await loadPromise;
    for (const deadline = Date.now() + 120_000; (await load.runRound({ adds: false })) > 0; await sleep(50)) {
      assert(Date.now() < deadline, "Open tasks remain after 120 s");
    }
    await assertNoDataLoss(board, load);
    assert.deepEqual([listAgentProcesses(board), daemon.count()], [[], 0], "A process was orphaned");
    assert.equal(board.log, "");
    return { ...killed, tasks: load.created.size, writes: load.created.size + load.posted.length * 2 };
  } finally {
    load.isRunning = false;
    await loadPromise.catch(() => {});
    await board.close();
  }
}
