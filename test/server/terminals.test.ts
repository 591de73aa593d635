import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { startTestServer } from "../support/vitest-fixtures.ts";

async function attachTerminal(board, id, options = {}) {
  const { path } = await board.call("terminal.ticket", { id });
  const socket = new WebSocket(board.url.replace("http", "ws") + path, options);
  const shell = { path, output: "", socket, type: (input) => socket.send(JSON.stringify({ input })) };
  socket.on("message", (data) => {
    shell.output += data;
  });
  await once(socket, "open");
  return shell;
}

test("a take-over pauses the agent, gives a shell that outlives its socket, and the agent is notified of the changes", async () => {
  const board = await startTestServer({
    script: {
      scenes: [
        { when: "Keep their changes", steps: [{ say: "Seen." }] },
        { steps: [{ write: "draft.txt", text: "agent\n" }, { say: "Thinking." }, { pause: 600_000 }] },
      ],
    },
  });
  const { id } = await board.runTask({}, "running");
  await expect.poll(() => board.getTranscript(id, "text")).toEqual(["Thinking."]);
  await expect(board.call("terminal.ticket", { id })).rejects.toThrow("has no open terminal");
  const { folder: directory, isTakenOver } = await board.call("terminal.open", { id });
  expect(isTakenOver).toBe(true);
  expect(await board.call("task.show", { id })).toMatchObject({
    state: "paused",
    run: null,
    hold: { reason: "You have taken it over" },
  });

  const firstShell = await attachTerminal(board, id);
  firstShell.type("WORD=person; test -t 0 && echo $((6 * 7)); echo $$ > ../shell.pid\n");
  await expect.poll(() => firstShell.output).toContain("42");
  firstShell.socket.close();
  await expect(
    once(new WebSocket(board.url.replace("http", "ws") + firstShell.path), "open"),
  ).rejects.toThrow("401");
  await expect(attachTerminal(board, id, { origin: "http://127.0.0.1:1" })).rejects.toThrow("403");

  const secondShell = await attachTerminal(board, id);
  await expect.poll(() => secondShell.output).toContain("42");
  secondShell.type("echo $WORD >> draft.txt\n");
  await expect.poll(() => readFileSync(join(directory, "draft.txt"), "utf8")).toBe("agent\nperson\n");
  await board.call("terminal.close", { id });
  expect(existsSync(`/proc/${readFileSync(join(directory, "../shell.pid"), "utf8").trim()}/cwd`)).toBe(false);
  await board.waitForTask(id, "review");
  expect((await board.getTranscript(id, "prompt")).at(-1)).toContain("+person");

  expect(await board.call("terminal.open", { id })).toMatchObject({ isTakenOver: false });
  (await attachTerminal(board, id)).type("echo more > more.txt; exit\n");
  expect(await board.waitForTask(id, (task) => task.stat.files === 2)).toMatchObject({ status: "review" });
  expect((await board.call("terminal.list", {})).total).toBe(0);
});

test("one control pauses a fleet, across a restart; a task can be handed to another agent mid-way", async () => {
  const board = await startTestServer({
    script: {
      scenes: [
        { when: "You lead|Go on with|last of your child", steps: [{ say: "Waiting." }] },
        {
          steps: [
            { write: "half.txt", text: "half\n" },
            { tool: "progress", input: { text: "Half is done" } },
            { pause: 600_000 },
          ],
        },
      ],
    },
  });
  board.addAgent("second", [{ write: "rest.txt", text: "rest\n" }]);
  const { id } = await board.call("mission.add", { name: "slow", prompt: "Take your time" });
  await board.call("task.add", { prompt: "A long job", parent: id });
  await board.call("mission.dispatch", { name: "slow" });
  await expect
    .poll(async () => (await board.listEvents("T-2")).some(({ type }) => type === "progress"))
    .toBe(true);
  await board.call("task.pause", { id });
  await board.waitForTask("T-2", "paused");
  await board.stop();
  await board.start();
  expect(await board.call("task.handover", { id: "T-2", agent: "second" })).toMatchObject({
    state: "paused",
    agent: "second",
    hold: { reason: "T-1 is paused" },
  });
  await board.call("task.resume", { id });
  expect((await board.waitForTask("T-2", "done")).stat.files).toBe(2);
  expect((await board.getTranscript("T-2", "prompt")).at(-1)).toMatch(
    /A long job.*The agent reported: Half is done.*take this task over from scripted/s,
  );
});
