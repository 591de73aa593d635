/**
 * Selects the tasks to recheck after their base moves. A full check takes about a dozen git commands per task; this
 * filter takes a few in total.
 */
import { isMerged } from "../../core/task/task.ts";
import type { Git } from "../../git/git.ts";
import { type BlobChanges, listBlobChanges, REVERT_MESSAGE_PREFIX } from "../../git/merge-detection.ts";
import type { TaskWork } from "./task-work.ts";

/**
 * Maximum number of tasks rechecked only because one of their files changed. Applies separately to merged and unmerged
 * tasks.
 */
const MAX_WEAK_MATCH_COUNT = 10;

interface BaseChangeFilter {
  /**
   * Returns the base's object ID at `path`: all zeros if the path is absent, undefined if unchanged since the previous
   * tip.
   */
  getObjectId(path: string): string | undefined;
  /** Returns whether the base's history alone indicates that `work` needs a recheck. */
  matchesHistory(work: TaskWork): boolean;
}

async function createIncrementalFilter(
  git: Git,
  previousTip: string,
  tip: string,
): Promise<BaseChangeFilter | null> {
  const changedCommits = await git.tryRun(["rev-list", `${previousTip}...${tip}`, "--"]);
  if (changedCommits === null) return null;
  const commits = new Set(changedCommits.split("\n"));
  const [baseChanges] = await listBlobChanges(git, [{ baseCommit: previousTip, commit: tip }]);
  return {
    getObjectId: (path) => baseChanges?.get(path)?.to,
    matchesHistory: ({ commit, task }) => commits.has(commit) || commits.has(task.merged?.commit ?? ""),
  };
}

/**
 * Creates the filter used when no previous tip is known, which compares the stored merge state with the base's current
 * files and history.
 */
async function createInitialFilter(git: Git, works: TaskWork[], tip: string): Promise<BaseChangeFilter> {
  const getRelevantCommit = ({ task, commit }: TaskWork) => (isMerged(task) && task.merged?.commit) || commit;
  const input = [...works.map(getRelevantCommit), `^${tip}`, ""].join("\n");
  const [entries, commitsNotInBase, reverts] = await Promise.all([
    git.run(["ls-tree", "-r", "-z", tip]),
    git.run(["rev-list", "--ignore-missing", "--stdin"], { input }),
    git.run([
      "log",
      "--no-show-signature",
      "--format=%B",
      "--fixed-strings",
      `--grep=${REVERT_MESSAGE_PREFIX}`,
      tip,
      "--",
    ]),
  ]);
  const objects = new Map(
    [...entries.matchAll(/ (\w+)\t([^\0]+)/g)].map(([, object, path]) => [path, object]),
  );
  return {
    getObjectId: (path) => objects.get(path) ?? "0".repeat(tip.length),
    matchesHistory(work) {
      const isInHistory = !commitsNotInBase.includes(getRelevantCommit(work));
      return isMerged(work.task) ? !isInHistory || reverts.includes(getRelevantCommit(work)) : isInHistory;
    },
  };
}

/**
 * Returns the items of `works` that may have been merged into or reverted from the base between `previousTip` and
 * `tip`.
 */
export async function selectWorkToRecheck(
  works: Map<TaskWork, BlobChanges>,
  git: Git,
  previousTip: string | null,
  tip: string,
): Promise<TaskWork[]> {
  const nonEmptyWorks = [...works].filter(([, changes]) => changes.size > 0);
  const filter =
    (previousTip && (await createIncrementalFilter(git, previousTip, tip))) ||
    (await createInitialFilter(
      git,
      nonEmptyWorks.map(([work]) => work),
      tip,
    ));
  const weakMatchCounts = { merged: 0, unmerged: 0 };

  return nonEmptyWorks.flatMap(([work, changes]) => {
    const mergeState = isMerged(work.task) ? "merged" : "unmerged";
    const files = [...changes].map(([path, { from, to }]) => {
      const [expectedObject, oppositeObject] = mergeState === "merged" ? [to, from] : [from, to];
      const currentObject = filter.getObjectId(path) ?? expectedObject;
      return { hasFlipped: currentObject === oppositeObject, hasChanged: currentObject !== expectedObject };
    });
    if (filter.matchesHistory(work) || files.some(({ hasFlipped }) => hasFlipped)) return work;
    return files.some(({ hasChanged }) => hasChanged) && ++weakMatchCounts[mergeState] <= MAX_WEAK_MATCH_COUNT
      ? work
      : [];
  });
}
