/** Clusters failures by fingerprint and creates eval cases from the clusters. */
import { createHash } from "node:crypto";
import type { EvalCaseView, FailureCluster } from "../../contract/operations/experiments.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { listCriterionChecks } from "../../core/task/criteria.ts";
import { getFailureFingerprint, suggestLearning, type TaskFailure } from "../../core/task/failures.ts";
import { isLead, isPlanning, type Task } from "../../core/task/task.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import { getEffectivePermission } from "../../engine/tasks/task-access.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { NamedDefinition } from "../../storage/definitions/definition-directory.ts";
import {
  type EvalCaseFrontmatter,
  evalCaseFormat,
  pickEvalCaseFields,
} from "../../storage/formats/experiment-files.ts";
import { parseTaskBody, patchTaskBody } from "../../storage/formats/task-body.ts";
import { listTasksWithFailures } from "../../storage/index/learning-queries.ts";
import type { Store } from "../../storage/store.ts";
import { generateUniqueName, getNamedFile } from "./named-files.ts";

export type EvalCase = NamedDefinition<EvalCaseFrontmatter>;

/**
 * Number of recent failed tasks to cluster. Older failures are less relevant to the current agents, and the limit
 * bounds the query time.
 */
const MAX_FAILED_TASK_COUNT = 300;
const MIN_RECURRENCE_COUNT = 2;

interface Dependencies {
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
}

function hashFailure(project: string | null, failure: TaskFailure): string {
  return createHash("sha256")
    .update(`${project}\n${getFailureFingerprint(failure)}`)
    .digest("hex")
    .slice(0, 8);
}

/**
 * A rerun requires a base commit and a single agent that does the work itself, so `task` must have a workspace and must
 * not be a lead.
 */
function canRerun(task: Task): boolean {
  return task.workspace !== null && !isLead(task);
}

export class EvalCaseService {
  readonly files;
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.files = deps.store.registerDefinitions("evals", evalCaseFormat);
    this.files.changes.subscribe(() => deps.feed.invalidateQueries("eval.list", "failure.list"));
  }

  get(name: string): EvalCase {
    return getNamedFile(this.files, name, "eval case", "eval list");
  }

  /** Reloads the files and returns the cases of `project`, or all cases if `project` is undefined. */
  list(project?: string): EvalCase[] {
    this.files.sync();
    return this.files.list().filter((evalCase) => !project || evalCase.project === project);
  }

  remove(name: string): void {
    this.files.remove(this.get(name).name);
  }

  toView({
    name,
    file,
    title,
    kind,
    subject,
    gist,
    source,
    project,
    agent,
    permission,
    base,
    body,
  }: EvalCase): EvalCaseView {
    const projectCheck = this.deps.store.projects.get(project)?.check;
    return {
      ...{ name, file, kind, subject, gist, source, project, agent, permission, base },
      title: title || name,
      checks: [
        ...new Set([
          ...listCriterionChecks(parseTaskBody(body).criteria),
          ...(projectCheck ? [projectCheck] : []),
        ]),
      ],
      proposal: subject ? suggestLearning({ kind, subject, gist }) : "",
    };
  }

  /** Returns the clusters of `project`, or all clusters if `project` is undefined, largest first. */
  listFailureClusters(project?: string): FailureCluster[] {
    const caseNamesByFingerprint = new Map(
      this.files.list().map((evalCase) => [hashFailure(evalCase.project, evalCase), evalCase.name]),
    );
    const clusters = new Map<string, FailureCluster>();
    for (const task of listTasksWithFailures(this.deps.store, MAX_FAILED_TASK_COUNT)) {
      for (const failure of task.failures) {
        const fingerprint = hashFailure(task.project, failure);
        const cluster = clusters.getOrInsertComputed(fingerprint, () => ({
          ...{ fingerprint, ...failure, project: task.project, at: task.movedAt },
          ...{ tasks: [], case: caseNamesByFingerprint.get(fingerprint) ?? null, canRerun: false },
        }));
        cluster.tasks.push(task.id);
        cluster.canRerun ||= canRerun(task);
      }
    }
    return [...clusters.values()]
      .filter((cluster) => !project || cluster.project === project)
      .sort((left, right) => right.tasks.length - left.tasks.length);
  }

  add(fingerprint: string): EvalCase {
    const cluster = this.listFailureClusters().find((candidate) => candidate.fingerprint === fingerprint);
    if (!cluster)
      throw new DomainError(
        "not_found",
        `No recent failure has the fingerprint ${fingerprint}. \`missionctl failure list\` shows them.`,
      );
    return cluster.case ? this.get(cluster.case) : this.createCase(cluster);
  }

  /**
   * Creates a case for each recurring cluster that includes task `id` and has no case. Called when the task has a new
   * failure.
   */
  addRecurringCases(id: string): void {
    for (const cluster of this.listFailureClusters()) {
      const isRecurring = cluster.tasks.length >= MIN_RECURRENCE_COUNT && cluster.tasks.includes(id);
      if (isRecurring && cluster.canRerun && !cluster.case) this.createCase(cluster);
    }
  }

  private createCase({ tasks, kind, subject, gist }: FailureCluster): EvalCase {
    const task = tasks.flatMap((id) => this.deps.tasks.findIndexed(id) ?? []).find(canRerun);
    if (!task?.workspace)
      throw new DomainError(
        "refused",
        "These tasks failed before they had a worktree, or only led others, so there is nothing to run again.",
      );
    const frontMatter: EvalCaseFrontmatter = {
      ...pickEvalCaseFields(task),
      ...{ kind, subject, gist, source: task.id },
      base: task.workspace.baseCommit,
      permission: getEffectivePermission(this.deps.store, task),
      // An approved plan is not requested again; an unapproved plan must still precede the implementation.
      mode: isPlanning(task) ? "plan" : "act",
    };
    const criteria = task.criteria.map((criterion) => ({ ...criterion, ticked: false }));
    const body = patchTaskBody("", { prompt: task.prompt || task.title, criteria });
    return this.files.save(generateUniqueName(this.files, task.title), frontMatter, body);
  }
}
