/** Converts stored entities to their API representations. */

import type { AgentRegistry } from "../../agents/registry.ts";
import { createCard } from "../../contract/views/create-card.ts";
import type { EnvironmentView, ProjectView } from "../../contract/views/projects.ts";
import type { ServerStatus } from "../../contract/views/server.ts";
import type { TaskRow } from "../../contract/views/task-row.ts";
import type { Card, TaskView } from "../../contract/views/tasks.ts";
import { getAvailableActions } from "../../core/lifecycle/available-actions.ts";
import { listImmutableFields } from "../../core/lifecycle/editing.ts";
import { listUnmetRequirements } from "../../core/lifecycle/gate.ts";
import { reverifyTask } from "../../core/lifecycle/task-control.ts";
import { getLinkState, listUnmetDependencies } from "../../core/task/dependencies.ts";
import { getBoardColumn, getMeanScore } from "../../core/task/derived-state.ts";
import { isArchived, isMerged, isMission, type Task } from "../../core/task/task.ts";
import { pickDetailFields } from "../../core/task/task-fields.ts";
import { getTimeThresholds, hasTimeFlag } from "../../core/task/time-thresholds.ts";
import { getCurrentVerification, isCriterionMet } from "../../core/task/verification.ts";
import { isInProgressStatus, isOpenStatus } from "../../core/task/vocabulary.ts";
import { SecretStore } from "../../storage/credentials/secrets.ts";
import { toTaskSummary } from "../../storage/index/index-row.ts";
import { type TaskRuntimeState, toTaskRow } from "../../storage/index/task-projections.ts";
import type { Store } from "../../storage/store.ts";
import type { AdmissionControl } from "../admission/admission-control.ts";
import type { BudgetService } from "../budgets/budget-service.ts";
import type { ChangeFeed } from "../events/change-feed.ts";
import type { HookRegistry } from "../hooks/hooks.ts";
import type { ActiveRuns } from "../runs/active-runs.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { resolveDefaultAgent } from "../tasks/decision-context.ts";
import { getEffectivePermission } from "../tasks/task-access.ts";
import type { TaskService } from "../tasks/task-service.ts";
import { getHeaderCounts } from "./header-counts.ts";

interface Dependencies {
  runtime: Runtime;
  hooks: HookRegistry;
  feed: ChangeFeed;
  store: Store;
  agents: AgentRegistry;
  budgets: BudgetService;
  admission: AdmissionControl;
  tasks: TaskService;
  runs: ActiveRuns;
}

export class ViewBuilder {
  private readonly deps: Dependencies;
  private readonly store: Store;

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.store = deps.store;
  }

  toCards(tasks: Task[]): Card[] {
    const thresholds = getTimeThresholds(this.deps.runtime.now());
    return tasks.map((task) => this.toCard(task, thresholds));
  }

  toTaskRow(task: Task): TaskRow {
    return toTaskRow(task, this.store.home, this.getRuntimeState(task));
  }

  toCard(task: Task, thresholds = getTimeThresholds(this.deps.runtime.now())): Card {
    const { id, status, workspace } = task;
    const runtimeState = this.getRuntimeState(task);
    const { blockedBy, hold } = runtimeState;
    const row = toTaskRow(task, this.store.home, runtimeState);
    const { moves, canRemove } = getAvailableActions(task);
    const results = getCurrentVerification(task)?.results ?? [];
    const maxRetries = this.store.config.settings["limits.retries"];
    return createCard(task, {
      id,
      state: row.state,
      column: getBoardColumn(task),
      base: workspace?.base ?? task.base,
      worker: task.run && task.run.confined === null ? null : task.worker,
      file: row.file,
      branch: row.branch,
      worktree: row.worktree,
      archived: isArchived(task),
      createdAt: task.createdAt,
      updatedAt: task.updatedAt,
      seq: task.seq,
      asks: task.asks,
      attention: row.attention,
      overdue: hasTimeFlag(task, "overdue", thresholds),
      stale: hasTimeFlag(task, "stale", thresholds),
      blockedBy,
      assignee: task.agent ?? (isOpenStatus(status) ? resolveDefaultAgent(this.deps, task.project) : null),
      moves,
      canRemove,
      level: getEffectivePermission(this.deps.store, task),
      confined: task.confined,
      movedAt: task.movedAt,
      cause: task.cause,
      hold,
      retry:
        task.retries > 0 && isInProgressStatus(status)
          ? { count: task.retries, of: Math.max(maxRetries, task.retries) }
          : null,
      verdict: row.verdict,
      run: task.run,
      activity: row.activity,
      stat: task.saved?.stat ?? null,
      checks:
        results.length > 0
          ? { passed: results.filter((result) => result.passed).length, total: results.length }
          : null,
      usage: task.usage,
      score: getMeanScore(task),
      scripted: this.deps.agents.isScripted(task.agent),
      briefed: task.hasFullBrief,
      planApproved: task.planApproved,
      mission: row.mission,
      isMission: isMission(task),
      paused: task.isPaused,
      merged: task.newBranch && task.saved?.stat.files ? isMerged(task) : null,
      conflictsWith: this.listConflictingTaskIds(id),
      pullRequest: task.pullRequest,
      // Omit advice that was given for an earlier commit.
      advice:
        task.advice?.state === "convening" || task.advice?.commit === task.saved?.commit ? task.advice : null,
      mentions: task.mentions,
    });
  }

  /** Publishes the card of task `id`. Used when a card changes without a task event. */
  publishCard(id: string): void {
    const task = this.deps.tasks.findIndexed(id);
    if (task)
      this.deps.feed.publish({
        type: "task",
        task: this.toCard(toTaskSummary(task)),
        from: getBoardColumn(task),
      });
  }

  toTaskView(task: Task): TaskView {
    const decisionContext = this.deps.tasks.getDecisionContext(task);
    const evidence = getCurrentVerification(task);
    return {
      ...this.toCard(task),
      ...pickDetailFields(task),
      criteria: task.criteria.map((criterion) => ({ ...criterion, met: isCriterionMet(task, criterion) })),
      summary: task.summary,
      results: evidence?.results ?? [],
      audit: evidence?.audit ?? [],
      verified: evidence && { commit: evidence.commit, error: evidence.error },
      canVerify: Array.isArray(reverifyTask(task, decisionContext)),
      links: task.needs.map((id) => ({
        id,
        title: this.deps.tasks.findIndexed(id)?.title ?? null,
        state: getLinkState(task, decisionContext.findTask(id)),
      })),

      scores: task.scores,
      attachments: task.attachments,
      fixed: listImmutableFields(task),
      unmet: isOpenStatus(task.status) ? listUnmetRequirements(task, decisionContext) : [],
      unheard: task.notes.filter((note) => note.wakes).map((note) => note.seq),
      commit: task.saved?.commit ?? null,
      reviewed: task.reviewed,
      given: task.given,
      evidenceNotes: task.evidenceNotes,
    };
  }

  listConflictingTaskIds(id: string): string[] {
    return this.deps.hooks.list("listConflictingTaskIds").flatMap((listIds) => listIds(id));
  }

  getServerStatus(): ServerStatus {
    const { runtime, store, admission, budgets } = this.deps;
    return {
      url: runtime.url,
      pid: process.pid,
      version: runtime.version,
      home: store.home.root,
      demo: runtime.isDemo,
      ...store.queries.getTotals(),
      ...getHeaderCounts(store),
      problems: store.listProblems().length,
      hold: admission.getGlobalHold(),
      limits: admission.listActiveLimits(),
      today: budgets.getTodayUsage().total,
    };
  }

  listProjectViews(): ProjectView[] {
    return this.store.projects.list().map(({ body, ...project }) => ({ ...project, context: body }));
  }

  listEnvironmentViews(): EnvironmentView[] {
    return this.store.environments.list().map(({ body: _, ...environment }) => ({
      ...environment,
      secrets: new SecretStore(this.store.home, "environments", environment.name).listNames(),
    }));
  }

  private getRuntimeState(task: Task): TaskRuntimeState {
    const { id, status, run } = task;
    const scope = this.deps.runs.findDriver(id)?.scope;
    const blockedBy = isOpenStatus(status)
      ? listUnmetDependencies(task, (dependencyId) => this.store.queries.findLinks(dependencyId)).length
      : 0;
    return {
      blockedBy,
      hold: status === "queued" && blockedBy === 0 ? this.deps.admission.getTaskHold(task) : null,
      activity: (run && scope?.recorder.activity) ?? null,
      remoteWorktree: scope?.remote?.location?.worktree,
    };
  }
}
