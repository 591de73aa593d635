/** Runs eval cases with and without a learning. Trials are ordinary tasks in the shared queue. */
import type { ExperimentView } from "../../contract/operations/experiments.ts";
import { addUsage } from "../../core/budgets/budget.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import {
  EXPERIMENT_ARMS,
  type ExperimentArm,
  type ExperimentTrial,
  getExperimentFinding,
  getTrialOutcome,
  hasTrialEnded,
} from "../../core/learning/experiments.ts";
import type { LearningScope, LearningTarget } from "../../core/learning/learning-selection.ts";
import { SYSTEM_ACTOR } from "../../core/task/events.ts";
import { isArchived, type Task } from "../../core/task/task.ts";
import { DEFAULT_TASK_FIELDS, type TaskFields } from "../../core/task/task-fields.ts";
import type { ProvidedContext, Usage } from "../../core/task/task-schemas.ts";
import { getStricterPermission } from "../../core/task/vocabulary.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import { validateBaseBranch } from "../../engine/tasks/task-input.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { NamedDefinition } from "../../storage/definitions/definition-directory.ts";
import {
  type ExperimentFrontmatter,
  experimentFormat,
  pickEvalCaseFields,
} from "../../storage/formats/experiment-files.ts";
import { parseTaskBody } from "../../storage/formats/task-body.ts";
import { findTrialTaskByOrigin } from "../../storage/index/learning-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import type { EvalCase, EvalCaseService } from "./eval-cases.ts";
import type { LearningService } from "./learning-service.ts";
import { generateUniqueName, getNamedFile } from "./named-files.ts";
import { getSeriesId, prepareAttachmentCopies } from "./task-series.ts";

type Experiment = NamedDefinition<ExperimentFrontmatter>;
type TrialKey = Pick<ExperimentTrial, "arm" | "run">;

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  learnings: LearningService;
  cases: EvalCaseService;
}

function listTrialKeys(runCount: number): TrialKey[] {
  return Array.from({ length: runCount }, (_, index) =>
    EXPERIMENT_ARMS.map((arm) => ({ arm, run: index + 1 })),
  ).flat();
}

/**
 * A trial's task is identified by its `origin`, so a crash cannot break the link between the task and its experiment.
 */
function formatTrialOrigin(name: string, { arm, run }: TrialKey): string {
  return `experiment/${name}/${arm}/${run}`;
}

function parseTrialOrigin({ kind, origin }: Task): { name: string; arm: ExperimentArm } | null {
  const [, name, arm] = kind === "trial" ? (origin?.split("/") ?? []) : [];
  return name ? { name, arm: arm === "with" ? "with" : "without" } : null;
}

export class ExperimentRunner {
  private readonly files;
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.files = deps.store.registerDefinitions("experiments", experimentFormat);
    this.files.changes.subscribe(() => deps.feed.invalidateQueries("experiment.list"));
  }

  start(disposables: AsyncDisposableStack): void {
    const { runtime, tasks } = this.deps;
    runtime.forEachSafely(this.files.list(), ({ name }) => this.recordFinishedTrials(name));
    disposables.defer(tasks.changes.subscribe((change) => this.handleTaskChange(change)));
  }

  /** Returns the experiments whose case is in `project`, or all if `project` is undefined, newest first. */
  list(project?: string): Experiment[] {
    return this.files
      .list()
      .filter((experiment) => !project || this.deps.cases.files.get(experiment.case)?.project === project)
      .sort((left, right) => right.at.localeCompare(left.at));
  }

  get(name: string): Experiment {
    return getNamedFile(this.files, name, "experiment", "experiment list");
  }

  toView(experiment: Experiment): ExperimentView {
    const { name, file, at, body, decision } = experiment;
    const trials = this.listTrials(experiment);
    const usage = trials
      .filter(({ tokens, cost }) => tokens > 0 || cost !== null)
      .reduce<Usage | null>(addUsage, null);
    return {
      name,
      file,
      case: experiment.case,
      at,
      learning: body,
      trials,
      finding: getExperimentFinding(trials),
      usage,
      decision,
    };
  }

  async startExperiment(caseName: string, learning: string | undefined, runs: number): Promise<Experiment> {
    const { deps } = this;
    const evalCase = deps.cases.get(caseName);
    const text = learning ?? deps.cases.toView(evalCase).proposal;
    if (!text) throw new DomainError("invalid", "Say which learning to try.");
    await validateBaseBranch(deps.store, evalCase.project, evalCase.base);
    const attachments = await prepareAttachmentCopies(deps.store, this.findSourceTask(evalCase));
    const frontMatter = { case: evalCase.name, at: deps.runtime.now().toISOString(), runs };
    const { name } = this.files.save(generateUniqueName(this.files, evalCase.name), frontMatter, text);
    for (const [index, trialKey] of listTrialKeys(runs).entries()) {
      try {
        deps.tasks.create(this.buildTrialFields(evalCase, name, trialKey), {
          actor: SYSTEM_ACTOR,
          titleIsDerived: false,
          commands: [...attachments.commands, { type: "start" }],
          beforeCommit: attachments.store,
        });
      } catch (error) {
        if (index === 0) this.files.remove(name);
        throw error;
      }
    }
    return this.get(name);
  }

  /**
   * Returns the learnings for a trial task, or null if `task` is not a trial. Both arms get the learnings that the
   * source task would get now, so that they differ only in the tested learning.
   */
  getTrialLearnings(task: Task): ProvidedContext["learnings"] | null {
    const { learnings } = this.deps;
    const trialOrigin = parseTrialOrigin(task);
    const experiment = trialOrigin && this.files.get(trialOrigin.name);
    if (!experiment) return null;
    const otherLearnings = learnings.list().filter(({ text }) => text !== experiment.body);
    const baselineLearnings = learnings.selectForAudience(
      this.getCaseAudience(this.deps.cases.files.get(experiment.case) ?? { ...task, source: null }),
      otherLearnings,
    );
    return trialOrigin.arm === "with"
      ? [{ name: experiment.name, text: experiment.body }, ...baselineLearnings]
      : baselineLearnings;
  }

  promoteLearning(name: string, scope: LearningScope): Experiment {
    const { learnings, tasks } = this.deps;
    const experiment = this.getUndecidedExperiment(name);
    if (!this.listTrials(experiment).every(hasTrialEnded))
      throw new DomainError("refused", `${name} is still running. Wait for its results, or drop it.`);
    const evalCase = this.deps.cases.files.get(experiment.case);
    // The case may have been removed. A trial task has the same project and agent, and serves as the fallback.
    const [trial] = experiment.results.flatMap(({ task }) => (task && tasks.findIndexed(task)) || []);
    const audience = this.getCaseAudience(
      evalCase ?? { source: null, agent: trial?.agent ?? null, project: trial?.project ?? null },
    );
    const existingLearning = learnings
      .list()
      .find((learning) => learning.text === experiment.body && learning[scope] === audience[scope]);
    if (existingLearning) learnings.edit(existingLearning.name, { scope, retired: false });
    else learnings.add(experiment.body, scope, audience, evalCase?.source ?? null);
    return this.files.save(name, { decision: "promoted" });
  }

  /**
   * Stops unfinished trials and marks the experiment as dropped. If all trials had finished, also retires any existing
   * learning with the tested text.
   */
  dropLearning(name: string): Experiment {
    const { learnings, tasks } = this.deps;
    const experiment = this.getUndecidedExperiment(name);
    const trials = this.listTrials(experiment);
    for (const trial of trials)
      if (trial.task && !hasTrialEnded(trial)) tasks.tryApplyCommand(trial.task, { type: "stop" });
    const testedLearnings = learnings.list().filter(({ text }) => text === experiment.body);
    if (trials.every(hasTrialEnded))
      for (const learning of testedLearnings) learnings.edit(learning.name, { retired: true });
    this.recordFinishedTrials(name);
    return this.files.save(name, { decision: "dropped" });
  }

  private getUndecidedExperiment(name: string): Experiment {
    const experiment = this.get(name);
    if (!experiment.decision) return experiment;
    throw new DomainError(
      "refused",
      `The learning of ${name} was ${experiment.decision} already. Run a new experiment.`,
    );
  }

  private findSourceTask({ source }: { source: string | null }): Task | null {
    return source ? this.deps.tasks.findIndexed(source) : null;
  }

  private getCaseAudience(evalCase: Pick<EvalCase, "source" | "agent" | "project">): LearningTarget {
    const source = this.findSourceTask(evalCase);
    return {
      series: source && getSeriesId(this.deps.tasks, source),
      agent: evalCase.agent,
      project: evalCase.project,
    };
  }

  /** Sets `onePass`, because a turn that fixes failures would mask the effect of the learning. */
  private buildTrialFields(evalCase: EvalCase, name: string, trialKey: TrialKey): TaskFields {
    return {
      ...DEFAULT_TASK_FIELDS,
      ...pickEvalCaseFields(evalCase),
      ...parseTaskBody(evalCase.body),
      title: evalCase.title || evalCase.name,
      permission: getStricterPermission(
        evalCase.permission,
        this.findSourceTask(evalCase)?.permission ?? evalCase.permission,
      ),
      labels: [`${trialKey.arm} the learning`],
      onePass: true,
      source: "experiment",
      origin: formatTrialOrigin(name, trialKey),
    };
  }

  private listTrials({ name, runs, results }: Experiment): ExperimentTrial[] {
    return listTrialKeys(runs).map((trialKey) => {
      const result = results.find(({ arm, run }) => arm === trialKey.arm && run === trialKey.run);
      if (result) return result;
      const task = findTrialTaskByOrigin(this.deps.store, formatTrialOrigin(name, trialKey));
      const { tokens = 0, cost = null } = task?.usage ?? {};
      return { ...trialKey, task: task?.id ?? null, ...getTrialOutcome(task), tokens, cost };
    });
  }

  private handleTaskChange({ id, before, after }: TaskChange): void {
    const { runtime, feed, cases } = this.deps;
    const task = after ?? before;
    const trialOrigin = task && parseTrialOrigin(task);
    if (trialOrigin) {
      feed.invalidateQueries("experiment.list");
      if (before?.status !== after?.status) runtime.defer(() => this.recordFinishedTrials(trialOrigin.name));
    } else if ((before?.failures.length ?? 0) !== (after?.failures.length ?? 0)) {
      feed.invalidateQueries("failure.list");
      if (after) runtime.defer(() => cases.addRecurringCases(id));
    }
  }

  /** Records the results of finished trials, then cancels and archives their tasks. */
  private recordFinishedTrials(name: string): void {
    const { tasks } = this.deps;
    const experiment = this.files.get(name);
    if (!experiment) return;
    const results = this.listTrials(experiment).filter(hasTrialEnded);
    if (results.length > experiment.results.length) this.files.save(name, { results });
    for (const { task: id } of results) {
      const task = id && tasks.findIndexed(id);
      // A task that the user restored from the archive is not archived again.
      if (!task || isArchived(task) || this.wasArchived(task)) continue;
      tasks.tryApplyCommand(task.id, {
        type: "cancel",
        reason: `Its result is recorded in the experiment ${name}`,
      });
      tasks.tryApplyCommand(task.id, { type: "archive", archived: true });
    }
  }

  private wasArchived(task: Task): boolean {
    return this.deps.store.tasks.readEvents(task).some(({ type }) => type === "filed");
  }
}
