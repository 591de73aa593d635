/** Generates a home with a realistic history by writing files in the store's formats. */
import { replayEvents } from "../../../../src/core/lifecycle/evolve.ts";
import { renderOperationsSection } from "../../../../src/storage/formats/operations-section.ts";
import { patchOperationsSection, renderTaskFile } from "../../../../src/storage/formats/task-file.ts";
import type { TestServer } from "../../../support/test-server.ts";
import { FakeDataGenerator, SAMPLE_NOUNS } from "./fake-data.ts";
import { generateEvents, generateTranscript } from "./histories.ts";
import { writeRepository } from "./repositories.ts";
import {
  AGENT_NAMES,
  DAY_MS,
  getScheduleName,
  HOME_SIZES,
  type HomeSize,
  PROJECT_NAMES,
  planTasks,
  type TaskPlan,
} from "./task-plans.ts";

const toJsonLines = (lines: unknown[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

function writeTasks(board: TestServer, generator: FakeDataGenerator, plans: TaskPlan[]): void {
  const spend = [];
  const tasks = plans.map((plan) => {
    const events = generateEvents(generator, plan);
    board.writeHomeFiles({
      [`history/${plan.id}/events.jsonl`]: toJsonLines(events),
      ...(plan.work && {
        [`history/${plan.id}/run-1.jsonl`]: toJsonLines(generateTranscript(generator, plan, events)),
      }),
    });
    spend.push(...events.filter((event) => event.type === "used"));
    return replayEvents(plan.id, events);
  });
  const children = Map.groupBy(tasks, (task) => task.parent);
  for (const task of tasks) {
    const [text, operations] = [renderTaskFile(task), children.get(task.id)];
    board.writeHomeFiles({
      [task.file]: operations ? patchOperationsSection(text, renderOperationsSection(operations)) : text,
    });
  }
  for (const [day, events] of Map.groupBy(spend, ({ at }) => at.slice(0, 10))) {
    const entries = events.map(({ at, run, agent, usage }) => ({ at, run, agent, usage }));
    board.writeHomeFiles({ [`history/spend/${day}.jsonl`]: toJsonLines(entries) });
  }
}

/** Each schedule is next due in about 6 months, so that no schedule fires during the benchmark. */
function writeSchedules(
  board: TestServer,
  generator: FakeDataGenerator,
  size: HomeSize,
  plans: TaskPlan[],
): void {
  const cron = `0 2 1 ${new Date(Date.now() + 180 * DAY_MS).getMonth() + 1} *`;
  const position = { cadence: cron, since: new Date().toISOString() };
  for (let index = 0; index < size.schedules; index++) {
    const name = getScheduleName(index);
    const firings = plans
      .filter((plan) => plan.schedule === name)
      .map(({ id, at }) => ({ at: new Date(at).toISOString(), task: id }))
      .map((firing, count) => ({
        ...firing,
        slot: firing.at,
        outcome: "started",
        number: count + 1,
        position,
      }));
    board.writeHomeFiles({
      [`schedules/${name}.md`]: `---\ncron: ${cron}\nproject: shop\n---\n\n${generator.generateParagraph()}\n`,
      [`history/schedules/${name}.jsonl`]: toJsonLines(firings),
    });
  }
}

function writeLearnings(
  board: TestServer,
  generator: FakeDataGenerator,
  size: HomeSize,
  donePlans: TaskPlan[],
): void {
  for (let index = 0; index < size.learnings; index++) {
    const { id, agent, project, at } = donePlans[generator.nextInt(donePlans.length)];
    const scope = generator.pick(["series", "agent", "project"]);
    const frontMatter = `scope: ${scope}\nsource: ${id}\nagent: ${agent}\nproject: ${project}`;
    const text = `---\n${frontMatter}\nat: ${new Date(at).toISOString()}\n---\n\n${generator.generateSentence()}\n`;
    board.writeHomeFiles({ [`learnings/lesson-${index}.md`]: text });
  }
}

function writeNotes(board: TestServer, generator: FakeDataGenerator, size: HomeSize): string[] {
  const names = Array.from({ length: size.notes }, (_, index) => `${generator.pick(SAMPLE_NOUNS)} ${index}`);
  return names.map((name, index) => {
    const paragraphs = generator.generateArray(
      1,
      6,
      () => `${generator.generateParagraph()} See [[${generator.pick(names)}]].`,
    );
    const note = `${SAMPLE_NOUNS[index % 10]}/${name}`;
    board.writeHomeFiles({ [`knowledge/handbook/${note}.md`]: `# ${name}\n\n${paragraphs.join("\n\n")}\n` });
    return note;
  });
}

/** Populates the home of `board`, which must not be started yet. Returns the ids and names that the benchmarks use. */
export function populateHome(board: TestServer, sizeName: keyof typeof HOME_SIZES) {
  const size = HOME_SIZES[sizeName];
  const generator = new FakeDataGenerator(20_270_101);
  const plans = planTasks(generator, size);
  for (const project of PROJECT_NAMES) {
    const executedPlans = plans.filter((plan) => plan.project === project && plan.changedFiles > 0);
    writeRepository(board, generator, project, project === "shop" ? size.repositoryFiles : 50, executedPlans);
  }
  for (const agent of AGENT_NAMES.slice(1)) board.addAgent(agent, [{ say: "Done." }]);
  board.writeHomeFiles({ "teams/storefront.md": "---\nlead: builder\nmembers: [scripted, writer]\n---\n" });
  writeTasks(board, generator, plans);
  writeSchedules(board, generator, size, plans);
  const missions = plans.filter((plan) => plan.mission);
  for (const { mission } of missions)
    board.writeHomeFiles({
      [`missions/${mission}/docs/decisions.md`]: `# Decisions\n\n${generator.generateParagraph()}\n`,
    });
  const donePlans = plans.filter((plan) => plan.status === "done");
  writeLearnings(board, generator, size, donePlans);
  const notes = writeNotes(board, generator, size);

  const largest = plans.at(-1);
  const listTaskIds = (status: TaskPlan["status"]) =>
    plans
      .filter((plan) => plan.status === status && plan.file.startsWith("tasks/") && plan !== largest)
      .filter((plan) => status !== "review" || plan.project === "shop")
      .map(({ id }) => id);
  return {
    /** Id of the task with the longest chat and the largest diff. The task is in Review. */
    largest: largest.id,
    changedFile: largest.paths[0],
    /** Task ids by status. The `review` tasks belong to `shop`, the project with the large repository. */
    tasks: {
      backlog: listTaskIds("backlog"),
      waiting: listTaskIds("waiting"),
      review: listTaskIds("review"),
      done: listTaskIds("done"),
    },
    mission: missions.at(-1).mission,
    schedule: getScheduleName(0),
    knowledge: "handbook",
    note: notes[0],
  };
}

export type HomeFixtures = ReturnType<typeof populateHome>;
