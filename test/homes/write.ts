/**
 * Populates a small home through the real server and saves it as `test/homes/VERSION/`. Run this script once per
 * release, after `npm run bundle`. Never regenerate a released version's home: later versions must be able to open it.
 */
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { writeFiles } from "../support/test-machine.ts";
import { TestServer } from "../support/test-server.ts";

const EXCLUDED_PATH_PATTERN = /^(?:\.cache|secrets|worktrees|state)\/|^server\./;

const SCRIPT = {
  scenes: [
    { when: "^# T-\\d+: Choose", steps: [{ tool: "ask", input: { question: "Which colour?" } }] },
    {
      when: "^# T-\\d+: Greet",
      steps: [{ write: "hello.txt", text: "Hello\n" }, { say: "I wrote hello.txt." }],
    },
    {
      steps: [
        { write: "notes.md", text: "# Notes\n" },
        { tokens: 1200, cost: 0.25 },
        { say: "I wrote the notes." },
      ],
    },
  ],
};

async function populateHome(board: TestServer): Promise<void> {
  const { call } = board;
  await call("agent.add", { name: "writer", preset: "scripted" });
  await call("agent.setup", { name: "writer", purpose: "Keeps the docs true", access: "ask" });
  await call("team.set", { name: "storefront", lead: "scripted", members: ["writer Docs"] });
  await call("environment.set", { name: "staging", variables: { REGION: "eu" } });
  await call("knowledge.add", { name: "handbook" });
  board.writeHomeFiles({
    "knowledge/handbook/Voice.md": "Short sentences. See [[Refunds]].\n",
    "knowledge/handbook/Refunds.md": "We refund within 30 days.\n",
  });

  await board.runTask({ prompt: "Write the notes", checks: ["test -s notes.md"], labels: ["docs"] });
  await call("task.merge", {
    id: "T-1",
    accept: true,
    scores: { objective: 4 },
    comment: "Lead with the figure",
  });
  await board.runTask({ prompt: "Greet the visitor", checks: ["test -s hello.txt"] });
  await board.runTask({ prompt: "Choose a colour" }, "waiting");
  await call("task.add", { prompt: "Paint the door", needs: ["T-3"], priority: "P1" });
  await call("task.add", { prompt: "Sell hats" });
  await call("task.cancel", { id: "T-5", reason: "No demand" });
  await call("task.archive", { id: "T-5" });

  await call("mission.add", { name: "gift-cards", prompt: "Sell gift cards", criteria: ["A card can pay"] });
  await call("mission.operation", { name: "gift-cards", prompt: "Store balances" });
  await call("mission.write", { name: "gift-cards", path: "decisions.md", text: "Cards never expire.\n" });

  await call("schedule.add", { name: "nightly", cron: "0 2 * * *", prompt: "Bring the notes up to date" });
  await call("schedule.run", { name: "nightly" });
  await board.waitForTask("T-8", "review");
  // An enabled schedule would fire a catch-up run whenever the home is opened.
  await call("schedule.disable", { name: "nightly" });
}

function readStoreFiles({ home, machine }: TestServer): Record<string, string> {
  const files = readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(home, join(entry.parentPath, entry.name)))
    .filter((file) => !EXCLUDED_PATH_PATTERN.test(file));
  const readPortableText = (file: string) =>
    readFileSync(join(home, file), "utf8").replaceAll(machine.directory, "/MACHINE");
  return Object.fromEntries(files.map((file) => [join("home", file), readPortableText(file)]));
}

const board = await new TestServer({ script: SCRIPT }).start();
try {
  await populateHome(board);
  await board.stop();
  const outputDirectory = join(import.meta.dirname, manifest.version);
  rmSync(outputDirectory, { recursive: true, force: true });
  mkdirSync(outputDirectory);
  writeFiles(outputDirectory, {
    ...readStoreFiles(board),
    "shop.fast-export": `${board.runGit("fast-export", "--all")}\n`,
  });
} finally {
  await board.close();
}
