/** Generates the projects' repositories, with one commit and one branch for each task that ran. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { createRepository, runGit } from "../../../support/test-machine.ts";
import type { TestServer } from "../../../support/test-server.ts";
import { type FakeDataGenerator, SAMPLE_NOUNS } from "./fake-data.ts";
import type { TaskPlan } from "./task-plans.ts";

const LINES_PER_FILE = 20;

const getSourcePath = (index: number) =>
  `src/${SAMPLE_NOUNS[index % SAMPLE_NOUNS.length]}/${index % 7}/part-${index}.ts`;
const formatDataCommand = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;

/** Commits of done tasks form a linear history on `main`. Open tasks branch from the tip of `main`. */
export function writeRepository(
  board: TestServer,
  generator: FakeDataGenerator,
  name: string,
  fileCount: number,
  plans: TaskPlan[],
) {
  const directory = name === "shop" ? board.repository : createRepository(board.machine, name);
  const generateFileContent = () =>
    Array.from({ length: LINES_PER_FILE }, generator.generateCodeLine).join("");
  const formatCommitCommand = (
    mark: number,
    branch: string,
    from: string,
    message: string,
    at: number,
    paths: string[],
  ) =>
    `commit refs/heads/${branch}\nmark :${mark}\n` +
    `committer Test <test@example.com> ${Math.floor(at / 1000)} +0000\n${formatDataCommand(message)}from ${from}\n` +
    `${paths.map((path) => `M 644 inline ${path}\n${formatDataCommand(generateFileContent())}`).join("")}\nget-mark :${mark}\n`;

  const allPaths = Array.from({ length: fileCount }, (_, index) => getSourcePath(index));
  const stream = [
    formatCommitCommand(1, "main", "main^0", "Add the source", plans[0]?.at ?? Date.now(), allPaths),
  ];
  const isDone = (plan: TaskPlan) => Number(plan.status === "done");
  const sortedPlans = plans.toSorted((a, b) => isDone(b) - isDone(a));
  const bases: number[] = [];
  let tip = 1;
  for (const [index, plan] of sortedPlans.entries()) {
    const firstIndex = generator.nextInt(fileCount);
    // Open tasks only add new files, so that they can be merged in any order.
    const isNew = plan.status !== "done" && plan.changedFiles < 10;
    plan.paths = Array.from({ length: plan.changedFiles }, (_, offset) =>
      isNew ? `src/new/${plan.id}-${offset}.ts` : getSourcePath((firstIndex + offset) % fileCount),
    );
    stream.push(formatCommitCommand(index + 2, plan.branch, `:${tip}`, plan.title, plan.at, plan.paths));
    bases.push(tip);
    if (isDone(plan)) tip = index + 2;
  }
  stream.push(`reset refs/heads/main\nfrom :${tip}\n`);

  const options = {
    cwd: directory,
    env: board.machine.env,
    input: stream.join(""),
    encoding: "utf8",
  } as const;
  const commits = execFileSync("git", ["fast-import", "--quiet"], options).split("\n");
  runGit(board.machine, directory, "pack-refs", "--all");
  runGit(board.machine, directory, "reset", "--hard", "--quiet");
  for (const [index, plan] of sortedPlans.entries()) {
    const stat = { files: plan.paths.length, added: plan.paths.length * LINES_PER_FILE, removed: 0 };
    plan.work = { commit: commits[index + 1], baseCommit: commits[bases[index] - 1], stat };
  }
  board.writeHomeFiles({
    [join("projects", `${name}.md`)]: `---\npath: ${directory}\n---\n\n${generator.generateParagraph()}\n`,
  });
}
