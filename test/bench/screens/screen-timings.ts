import type { Page } from "@playwright/test";
import type { HomeFixtures } from "../wide/home/populate-home.ts";
import { measureLongestTask, measureNavigation, reloadApp } from "./page-instrumentation.ts";

const listSubpaths = (root: string, parts: string) => [
  root,
  ...parts.split(" ").map((part) => `${root}/${part}`),
];

/** Returns a `[label, path]` pair for each screen. `path` is `label` with its uppercase placeholders substituted. */
function listScreens({
  tasks,
  largest,
  mission,
  schedule,
  knowledge,
  note,
}: HomeFixtures): [string, string][] {
  const placeholders = {
    TASK: tasks.review[0].slice("T-".length),
    LARGEST: largest.slice("T-".length),
    MISSION: mission,
    SCHEDULE: schedule,
    SET: knowledge,
    NOTE: encodeURIComponent(note),
  };
  return [
    ...["/inbox", "/board", "/board?attention=true", "/board?query=cart", "/status", "/live"],
    ...listSubpaths("/board/T-TASK", "changes brief timeline learnings terminal"),
    ...listSubpaths("/board/T-LARGEST", "changes"),
    ...listSubpaths(
      "/review",
      "TASK TASK/changes TASK/log TASK/advisors TASK/preview LARGEST/changes LARGEST/log",
    ),
    ...listSubpaths("/missions", "_log _directives _context _digests"),
    ...listSubpaths("/missions/MISSION", "terminals timeline files digests"),
    ...listSubpaths("/schedules", "SCHEDULE"),
    ...listSubpaths("/agents", "builder"),
    ...listSubpaths("/activity", "intelligence learnings harness"),
    ...listSubpaths("/activity/operations", "operators outputs map planner automation"),
    "/knowledge/SET",
    "/knowledge/SET?note=NOTE",
    ...listSubpaths(
      "/settings",
      "budgets advanced projects environments notifications connections phone tokens import",
    ),
    ...["/search?query=cart", "/compare/TASK", "/devices", "/docs", "/welcome"],
  ].map((screen) => [screen, screen.replace(/[A-Z]{2,}/g, (name) => placeholders[name])]);
}

export type ScreenTimings = Record<string, { ms: number[]; longestTaskMs: number[] }>;

export async function measureAllScreens(page: Page, url: string, fixtures: HomeFixtures, roundCount: number) {
  const timings: ScreenTimings = {};
  for (let round = 0; round < roundCount; round++) {
    await reloadApp(page, url);
    for (const [screen, path] of listScreens(fixtures)) {
      timings[screen] ??= { ms: [], longestTaskMs: [] };
      const { ms, longestTaskMs } = timings[screen];
      longestTaskMs.push(
        await measureLongestTask(page, async () => ms.push(await measureNavigation(page, path))),
      );
    }
  }
  return timings;
}
