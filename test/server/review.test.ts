import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/test-machine.ts";
import { createUniqueSleep } from "../support/unique-sleep.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

const ROWS_TEXT = Array.from({ length: 20 }, (_, index) => `row ${index + 1}\n`).join("");

test("since my last review leaves out a base that was taken in, and files are read from the work alone", async () => {
  const board = await startTestServer({
    repository: { "rows.txt": ROWS_TEXT },
    script: {
      scenes: [
        { when: "Once more", steps: [{ write: "second.txt", text: "Second\n" }] },
        {
          steps: [
            {
              run: "sed -i 's/row 1$/first/' rows.txt; echo '* -diff' > .gitattributes; printf '\\377\\0\\1' > 'é [1].bin'; ln -s ../../config.yaml link",
            },
          ],
        },
      ],
    },
  });
  const { id } = await board.runTask({ permission: "full" });
  await expect(board.call("task.diff", { id, sinceReview: true })).rejects.toThrow("not returned T-1 yet");
  await board.call("task.return", { id, text: "Once more" });
  await board.waitForTask(id, "review");
  writeFiles(board.repository, {
    "rows.txt": ROWS_TEXT.replace("row 20", "theirs"),
    "theirs.txt": "Theirs\n",
  });
  board.runGit("add", "--all");
  board.runGit("commit", "--message=Theirs");
  await board.call("task.update", { id });
  await board.waitForTask(id, "review");

  const listChangedPaths = async (sinceReview: boolean) =>
    (await board.call("task.diff", { id, sinceReview })).files.map(({ path }) => path);
  expect(await listChangedPaths(false)).toEqual([
    ".gitattributes",
    "link",
    "rows.txt",
    "second.txt",
    "é [1].bin",
  ]);
  expect(await listChangedPaths(true)).toEqual(["second.txt"]);

  expect(
    (await board.call("task.diff", { id, path: "rows.txt" })).files[0].patch,
    "no attribute hides it",
  ).toContain("+first");

  const readTaskFile = async (path: string, version = {}) =>
    Buffer.from((await board.call("task.file", { id, path, ...version })).data, "base64");
  expect([...(await readTaskFile("é [1].bin"))]).toEqual([255, 0, 1]);
  expect(`${await readTaskFile("rows.txt", { before: true })}`).toMatch(/^row 1\n.*theirs\n$/s);
  expect(`${await readTaskFile("rows.txt", { before: true, sinceReview: true })}`).toMatch(
    /^first\n.*theirs\n$/s,
  );
  expect(`${await readTaskFile("link")}`).toBe("../../config.yaml");
  for (const path of ["../../config.yaml", "*.txt", ".", "--help", "absent.txt"])
    await expect(readTaskFile(path)).rejects.toMatchObject({ code: "not_found" });
  expect((await board.runCli("task", "file", id, "second.txt")).stdout).toBe("Second\n");
});

test("a preview serves the work and adds nothing to it, hides secrets, and ends with its review or the server", async () => {
  const orphanSleep = createUniqueSleep();
  const serverSource = `
    import { readFileSync, writeFileSync } from "node:fs";
    import { createServer } from "node:http";
    writeFileSync("dev.log", "Up");
    writeFileSync("routes.txt", "Generated");
    console.log("The key is", process.env.API_KEY);
    createServer((_, response) => response.end(readFileSync("node_modules/tool") + readFileSync("hello.txt"))).listen(process.env.PORT, process.env.HOST);`;
  const board = await startTestServer({
    repository: { "serve.mjs": serverSource, "routes.txt": "", ".gitignore": "node_modules" },
  });
  await board.call("environment.set", { name: "staging", secrets: { API_KEY: "s3cret-value" } });
  const { id, worktree } = await board.runTask({ environment: "staging" });
  writeFiles(worktree, { "node_modules/tool": "Says: " });
  const getPreview = () => board.call("preview.show", { id });
  await expect(board.call("preview.start", { id })).rejects.toThrow("project edit shop --dev");

  await board.call("project.edit", { name: "shop", dev: "echo No luck; exit 3" });
  await board.call("preview.start", { id });
  await expect.poll(getPreview).toMatchObject({ state: "exited", url: null });
  expect((await getPreview()).log).toMatch(/\nNo luck\n.*exited with code 3/s);

  await board.call("project.edit", { name: "shop", dev: `setsid ${orphanSleep.command} & node serve.mjs` });
  async function startPreview(): Promise<string> {
    const [firstPreview, secondPreview] = await Promise.all(
      [1, 2].map(() => board.call("preview.start", { id })),
    );
    expect(firstPreview.url).toBe(secondPreview.url);
    await expect
      .poll(getPreview)
      .toMatchObject({ state: "ready", exposed: false, log: expect.stringContaining("The key is ••••••") });
    await expect.poll(orphanSleep.count).toBe(1);
    return firstPreview.url as string;
  }
  const url = await startPreview();
  const fetchPage = async () => (await fetch(url)).text();
  expect(await fetchPage()).toBe("Says: Hello\n");
  const listChangedPaths = async () => (await board.call("task.diff", { id })).files.map(({ path }) => path);
  expect(await listChangedPaths()).toEqual(["hello.txt"]);
  writeFiles(worktree, { "hello.txt": "By hand\n", "mine.txt": "Mine\n" });
  await expect.poll(fetchPage).toBe("Says: By hand\n");
  expect(await board.call("preview.stop", { id })).toMatchObject({ state: "stopped", url: null });
  const listWorktrees = () => readdirSync(join(board.home, "worktrees"));
  expect([orphanSleep.count(), listWorktrees()]).toEqual([0, [id]]);

  await startPreview();
  await board.stop("SIGKILL");
  await board.start();
  await expect.poll(listWorktrees).toEqual([id]);
  await startPreview();
  await board.stop();
  expect(orphanSleep.count()).toBe(0);

  await board.start();
  await startPreview();
  await board.call("task.accept", { id });
  await expect.poll(orphanSleep.count).toBe(0);
  expect(await listChangedPaths()).toEqual(["hello.txt", "mine.txt"]);
  await expect(board.call("preview.start", { id })).rejects.toThrow("A preview is of work in review");
});
