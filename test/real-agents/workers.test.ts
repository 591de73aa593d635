/** Runs each agent on a worker. Only the worker's machine has the agent's binary and API key. */
import { globSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { getSandboxSupport } from "../../src/sandbox/bubblewrap.ts";
import { writeFiles } from "../support/test-machine.ts";
import { NatsServer, WorkerProcess } from "../support/workers.ts";
import { createAgentFixture } from "./agent-fixture.ts";
import { AGENT_ADAPTERS } from "./agents.ts";
import { MOCK_API_KEY } from "./mock-model.ts";

const isSandboxAvailable = (await getSandboxSupport()).bwrap !== null;

test.concurrent.for(AGENT_ADAPTERS)(
  "$name asks, outlives the server and delivers on a worker",
  async (agent, context) => {
    const { expect } = context;
    const [nats, worker] = [await new NatsServer().start(), new WorkerProcess()];
    context.onTestFinished(() => worker.close().then(() => nats.close()));
    const files = { "config.yaml": `limits:\n  running: 0\nworkers:\n  nats: ${nats.url}\n` };
    const fixture = await createAgentFixture(context, { ...agent, bin: undefined }, { key: null, files });
    const { board, model } = fixture;
    const { env } = worker.machine;
    for (const setup of [agent.createSetup(model.url), agent.withKey(MOCK_API_KEY)]) {
      Object.assign(env, setup.env);
      writeFiles(env.HOME, setup.user ?? {});
    }
    fixture.linkAgentBinary(agent, env.PATH);
    const command = "echo built > built.txt && git add --all && git commit --message=Built";
    model.addScene("Paint the shop", agent.buildBoardCall("ask", { question: "Which colour?" }));
    await board.start();
    await worker.start(["--nats", nats.url, "--name", "attic"]).waitForLog(/Ready as/);
    await fixture.startTask("Paint the shop");

    const question = await fixture.expectAsk("question");
    const [worktree] = globSync(join(worker.home, "worker/worktrees/*-T-1"));
    model.addScene(
      "answered: Blue",
      agent.buildReadCall(join(worktree, "README.md")),
      agent.buildWriteCall(join(worktree, "paint.txt"), "blue"),
      agent.buildShellCall(command),
      agent.buildBoardCall("deliver", { summary: "Painted it blue." }),
    );
    await board.waitForTask("T-1", (task) => task.commit);
    await board.stop("SIGKILL");
    await board.start();
    await fixture.answerAsk(question, "Blue");
    const permission = await fixture.expectAsk("permission");
    expect(permission.action).toMatchObject({ kind: "execute", command });
    await fixture.answerAsk(permission, "allow");
    const task = await fixture.waitForDelivery();
    expect(task).toMatchObject({ worker: "attic", summary: "Painted it blue.", stat: { files: 2 } });
    expect(board.runGit("log", "--format=%s", task.branch)).toBe("Built\nFirst");
    expect(await board.listEvents("T-1")).toContainEqual(
      expect.objectContaining({ confined: isSandboxAvailable }),
    );
    expect((await board.call("task.runs", { id: "T-1" })).total).toBe(1);
    expect(task.usage.tokens).toBeGreaterThan(0);

    // The conformance tests cover session resumption per agent. The remaining assertions are agent-independent, so they
    // run once.
    if (agent.name !== "builtin") return;
    model.addScene("Add a sign", agent.buildWriteCall(join(worktree, "sign.txt"), "open"));
    await board.call("task.return", { id: "T-1", text: "Add a sign" });
    await fixture.waitForDelivery();
    expect(board.runGit("show", `${task.branch}:sign.txt`)).toBe("open");
    // The file's content exists only in the agent's session history, so finding it proves that the session resumed.
    expect(model.lastRequest).toContain("# Shop");
  },
);
