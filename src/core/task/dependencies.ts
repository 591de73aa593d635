import type { Task } from "./task.ts";
import type { LinkState } from "./vocabulary.ts";

/** The fields of a task that are needed to resolve dependency and parent links. */
export type TaskLinks = Pick<Task, "id" | "status" | "needs" | "after" | "parent" | "agent"> & {
  isVerified: boolean;
  isMission: boolean;
};
export type TaskLinksLookup = (id: string) => TaskLinks | null;

export function getLinkState(task: Pick<Task, "after">, dependency: TaskLinks | null): LinkState {
  if (!dependency || dependency.status === "cancelled") return "void";
  return dependency.status === "done" || (task.after === "verified" && dependency.isVerified)
    ? "satisfied"
    : "blocking";
}

export function listUnmetDependencies(
  task: Pick<Task, "needs" | "after">,
  findLinks: TaskLinksLookup,
): string[] {
  return task.needs.filter((id) => getLinkState(task, findLinks(id)) !== "satisfied");
}

/** Returns the id of the first direct or transitive dependency of `task` for which `isStuck` is true, or null. */
export function findStuckDependency(
  task: Pick<Task, "needs" | "after">,
  findLinks: TaskLinksLookup,
  isStuck: (id: string) => boolean,
): string | null {
  const blockers = new Set(listUnmetDependencies(task, findLinks));
  for (const id of blockers) {
    if (isStuck(id)) return id;
    const blocker = findLinks(id);
    if (blocker?.status === "queued")
      for (const transitiveId of listUnmetDependencies(blocker, findLinks)) blockers.add(transitiveId);
  }
  return null;
}
