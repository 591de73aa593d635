import { existsSync } from "node:fs";
import { isCredentialFile } from "../../core/policy/credential-files.ts";
import { parseTaskNumber, type Task } from "../../core/task/task.ts";
import { getDiff } from "../../git/diff.ts";
import { Git, type GitLocation } from "../../git/git.ts";
import { type FilePatch, listPatchesByRange } from "../../git/patches.ts";
import type { SearchDocument } from "../../storage/search/document-index.ts";

/** The repository and the commit range that contain a task's work. */
export interface DeliveryRange {
  num: number;
  project: string | null;
  at: string;
  location: GitLocation;
  from: string;
  to: string;
  /** The number of added and removed lines. */
  lines: number;
}

/**
 * By project name, the project directory and the shadow repository that is used if the directory is not a Git
 * repository.
 */
export type ProjectPaths = Record<string, { path: string; shadow: string }>;

const GENERATED_FILE_PATTERN =
  /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]*\.(lock|map|min\.js|min\.css))$/;
const MAX_FILE_COUNT = 2000;
const MAX_BATCHED_LINE_COUNT = 2000;

/** Returns null if `task` has no committed changes or its project is not in `projects`. */
export function getDeliveryRange(task: Task, projects: ProjectPaths): DeliveryRange | null {
  const { workspace, saved } = task;
  const project = projects[task.project ?? ""];
  if (!workspace || !saved?.stat.files || !project) return null;
  const location = { cwd: project.path, ...(workspace.inShadow && { gitDir: project.shadow }) };
  return {
    num: parseTaskNumber(task.id),
    project: task.project,
    at: task.updatedAt,
    location,
    from: workspace.baseCommit,
    to: saved.commit,
    lines: saved.stat.added + saved.stat.removed,
  };
}

export function getDeliveryVersion({ project, from, to }: DeliveryRange): string {
  return `${project} ${from} ${to}`;
}

/**
 * Returns the first delivery and the other deliveries of its repository that one git command can read with it. A
 * delivery over `MAX_BATCHED_LINE_COUNT` is read alone.
 */
export function selectFirstDeliveryBatch(deliveries: DeliveryRange[]): DeliveryRange[] {
  const [first] = deliveries;
  if (!first || first.lines > MAX_BATCHED_LINE_COUNT) return first ? [first] : [];
  const isSameRepository = ({ location }: DeliveryRange) =>
    location.cwd === first.location.cwd && location.gitDir === first.location.gitDir;
  return deliveries.filter(
    (delivery) => delivery.lines <= MAX_BATCHED_LINE_COUNT && isSameRepository(delivery),
  );
}

/**
 * Returns the patches of each delivery, or an empty list for a delivery whose commits no longer exist. Missing commits
 * fail the whole batch, which is then bisected.
 */
async function readPatches(batch: DeliveryRange[]): Promise<FilePatch[][]> {
  const [first] = batch;
  if (!first) return [];
  const git = new Git(first.location);
  if (batch.length === 1) {
    const diff = await getDiff(git, first.from, first.to).catch(() => null);
    return [diff?.files.filter(({ status }) => status !== "deleted") ?? []];
  }
  if (!existsSync(first.location.cwd)) return batch.map(() => []);
  const midpoint = batch.length / 2;
  return listPatchesByRange(git, batch).catch(async () => [
    ...(await readPatches(batch.slice(0, midpoint))),
    ...(await readPatches(batch.slice(midpoint))),
  ]);
}

function extractAddedLines({ path, patch }: FilePatch): string {
  const hunks = patch && !GENERATED_FILE_PATTERN.test(path) ? patch.slice(patch.indexOf("\n@@")) : "";
  const added = (hunks.match(/(?<=\n\+).*/g) ?? []).join("\n");
  return added.includes("PRIVATE KEY-----") ? "" : added;
}

/** Returns, for each delivery in `batch`, the path and the added lines of each changed file. */
export async function readDeliveryTexts(batch: DeliveryRange[]): Promise<SearchDocument[][]> {
  const patches = await readPatches(batch);
  return batch.map(({ num, project, at }, index) =>
    (patches[index] ?? [])
      .filter(({ path }) => !isCredentialFile(path))
      .slice(0, MAX_FILE_COUNT)
      .map((file) => ({
        kind: "file",
        num,
        project,
        at,
        path: file.path,
        title: file.path,
        body: extractAddedLines(file),
      })),
  );
}
