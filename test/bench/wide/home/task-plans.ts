/** Generates an in-memory description of each task in a synthetic home, before any file is written. */
import type { DiffStat } from "../../../../src/core/task/task-schemas.ts";
import { toSlug } from "../../../../src/core/task/title.ts";
import { type FakeDataGenerator, SAMPLE_NOUNS } from "./fake-data.ts";

export const DAY_MS = 86_400_000;
export const PROJECT_NAMES = ["shop", "api", "mobile", "handbook"];
export const AGENT_NAMES = ["scripted", "builder", "reviewer", "writer"];
const OPERATIONS_PER_MISSION = 6;

export const HOME_SIZES = {
  small: {
    ...{ tasks: 200, inReview: 50, waiting: 10, missions: 4, schedules: 2, learnings: 10, notes: 20 },
    ...{ days: 7, repositoryFiles: 50, diffFiles: 3, chatLines: 200 },
  },
  large: {
    ...{
      tasks: 10_000,
      inReview: 150,
      waiting: 50,
      missions: 200,
      schedules: 20,
      learnings: 500,
      notes: 2000,
    },
    ...{ days: 365, repositoryFiles: 5000, diffFiles: 500, chatLines: 100_000 },
  },
};
export type HomeSize = (typeof HOME_SIZES)["large"];

export interface TaskPlan {
  id: string;
  title: string;
  file: string;
  branch: string;
  at: number;
  status: "backlog" | "waiting" | "review" | "done" | "cancelled";
  project: string;
  agent: string;
  /** The mission name, if the task is a mission. */
  mission?: string;
  parent?: string;
  needs?: string[];
  schedule?: string;
  /** 0 if the task never ran. */
  changedFiles: number;
  chatLines: number;
  /** `paths` and `work` are set by `writeRepository`. */
  paths?: string[];
  work?: { commit: string; baseCommit: string; stat: DiffStat };
}

export const getScheduleName = (index: number) =>
  `${SAMPLE_NOUNS[index % SAMPLE_NOUNS.length]}-check-${index}`;

/** Returns the plans oldest first. The newest tasks are waiting or in Review, and the last task is the largest. */
export function planTasks(generator: FakeDataGenerator, size: HomeSize): TaskPlan[] {
  const plans: TaskPlan[] = [];
  const startTime = Date.now() - size.days * DAY_MS;
  const intervalMs = (size.days * DAY_MS - 3_600_000) / size.tasks;

  function addPlan(
    status: TaskPlan["status"],
    overrides: Partial<TaskPlan> = {},
    directory = "tasks",
  ): TaskPlan {
    const number = plans.length + 1;
    const title = generator.generateTitle();
    const hasRun = status !== "backlog" && status !== "cancelled" && !overrides.mission;
    plans.push({
      id: `T-${number}`,
      title,
      file: overrides.mission ? `${directory}/mission.md` : `${directory}/T-${number}-${toSlug(title)}.md`,
      branch: `mc/t${number}/${toSlug(title)}`,
      at: startTime + number * intervalMs,
      status,
      project: generator.pick(PROJECT_NAMES),
      agent: generator.pick(AGENT_NAMES),
      changedFiles: hasRun ? 1 + generator.nextInt(4) : 0,
      chatLines: generator.isOneIn(500) ? size.chatLines / 20 : 3 + generator.nextInt(8),
      ...overrides,
    });
    return plans.at(-1);
  }

  function addMission(index: number): void {
    const isOpen = index >= size.missions * 0.75 - 1;
    const mission = `${generator.pick(SAMPLE_NOUNS)}-${index}`;
    const directory = `missions/${mission}`;
    const { id: parent, project } = addPlan(isOpen ? "backlog" : "done", { mission }, directory);
    for (let count = 0; count < OPERATIONS_PER_MISSION; count++) {
      const needs = count % 2 === 1 ? [plans.at(-1).id] : [];
      addPlan(
        isOpen && count > 1 ? "backlog" : "done",
        { parent, project, needs },
        `${directory}/operations`,
      );
    }
  }

  const baseTaskCount = size.tasks - size.inReview - size.waiting;
  for (let missions = 0; plans.length < baseTaskCount;) {
    const age = 1 - plans.length / baseTaskCount;
    if (missions < size.missions && plans.length >= (missions * baseTaskCount) / size.missions)
      addMission(missions++);
    else if (generator.isOneIn(age < 0.3 ? 2 : 10)) addPlan("backlog");
    else if (generator.isOneIn(15)) addPlan("cancelled");
    else {
      const schedule = generator.isOneIn(6) ? getScheduleName(generator.nextInt(size.schedules)) : undefined;
      addPlan("done", { schedule }, age > 0.75 ? "archive/tasks" : "tasks");
    }
  }
  for (let count = 0; count < size.waiting; count++) addPlan("waiting");
  for (let count = 1; count < size.inReview; count++) addPlan("review", count % 4 ? { project: "shop" } : {});
  addPlan("review", { project: "shop", changedFiles: size.diffFiles, chatLines: size.chatLines });
  return plans;
}
