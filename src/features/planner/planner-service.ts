/** Manages each project's planner: settings, scheduling, and cleanup after a run. A planner run is an ordinary task. */

import type { AgentRegistry } from "../../agents/registry.ts";
import type { ParsedOperationInput } from "../../contract/index.ts";
import type { PlannerView } from "../../contract/views/planner.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { type Actor, SYSTEM_ACTOR } from "../../core/task/events.ts";
import { PERMISSION_BY_APPROVAL_MODE } from "../../core/task/planning.ts";
import { isArchived, type Task } from "../../core/task/task.ts";
import { isPlannerRun, PLANNER_RUN_PROVENANCE } from "../../core/task/task-traits.ts";
import { getStricterPermission, isInProgressStatus, isOpenStatus } from "../../core/task/vocabulary.ts";
import { MINUTE_MS } from "../../core/time/durations.ts";
import type { AdmissionControl } from "../../engine/admission/admission-control.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import { resolveProject } from "../../engine/projects/projects.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import { resolveDefaultAgent } from "../../engine/tasks/decision-context.ts";
import { getMaxAgentPermission } from "../../engine/tasks/task-access.ts";
import { parseBriefInput } from "../../engine/tasks/task-input.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { type PlannerFrontmatter, plannerFormat } from "../../storage/formats/planner-file.ts";
import { listPlannerRunTasks } from "../../storage/index/planner-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import { queueAutomationTask } from "../delegation/queue-task.ts";
import type { MissionService } from "../missions/mission-service.ts";
import { buildPlannerPrompt } from "./planner-prompt.ts";

export interface PlannerDependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  agents: AgentRegistry;
  admission: AdmissionControl;
  tasks: TaskService;
  missions: Pick<MissionService, "readSharedContext">;
}

const TICK_INTERVAL_MS = 30_000;

export class PlannerService {
  private readonly deps: PlannerDependencies;
  private readonly files;
  /** Per project, the time of the last check for a scheduled run and the reason that the run was skipped. */
  private readonly scheduleChecks = new Map<string, { at: string; reason: string | null }>();

  constructor(deps: PlannerDependencies) {
    this.deps = deps;
    this.files = deps.store.registerDefinitions("planners", plannerFormat);
  }

  start(disposables: AsyncDisposableStack): void {
    const { runtime, feed, tasks } = this.deps;
    disposables.defer(this.files.changes.subscribe(() => feed.invalidateQueries("planner.list")));
    disposables.defer(
      tasks.changes.subscribe((change) => {
        const isRelevant =
          (change.after && isPlannerRun(change.after)) || change.before?.asks.some((ask) => ask.isProposal);
        if (isRelevant) runtime.defer(() => this.handleTaskChange(change));
      }),
    );
    disposables.defer(runtime.startPolling(TICK_INTERVAL_MS, () => this.runDuePlanners()));
  }

  getSettings(project: string): PlannerFrontmatter & { body: string } {
    // An invalid file falls back to the defaults, because its last valid settings may allow more than the user now
    // intends.
    return (
      (!this.files.findProblem(project) && this.files.get(project)) || { ...plannerFormat.defaults, body: "" }
    );
  }

  listViews(): PlannerView[] {
    return this.deps.store.projects.listNames().map((project) => this.getView(project));
  }

  getView(project: string): PlannerView {
    const { scheduled, interval, autoDispatch, approval, agent, body } = this.getSettings(project);
    const lastRun = this.findLastRun(project);
    const scheduleCheck = this.scheduleChecks.get(project);
    const next = scheduled ? Math.max(this.getDueTime(project), this.deps.runtime.now().getTime()) : null;
    return {
      ...{ project, scheduled, interval, autoDispatch, approval, agent },
      assignee: this.resolveAgent(project),
      goals: body,
      next: next === null ? null : new Date(next).toISOString(),
      skipped:
        scheduled && scheduleCheck?.reason ? { at: scheduleCheck.at, reason: scheduleCheck.reason } : null,
      running: lastRun && isInProgressStatus(lastRun.status) ? lastRun.id : null,
    };
  }

  updateSettings({ project, goals, ...changes }: ParsedOperationInput<"planner.set">): PlannerView {
    const { name } = resolveProject(this.deps.store, project);
    if (changes.agent) this.deps.agents.get(changes.agent);
    this.files.save(name, changes, goals);
    return this.getView(name);
  }

  startRun(name: string, actor: Actor): Task {
    const { deps } = this;
    const project = resolveProject(deps.store, name).name;
    const { approval, body } = this.getSettings(project);
    const lastRun = this.findLastRun(project);
    if (lastRun && isInProgressStatus(lastRun.status))
      throw new DomainError(
        "refused",
        `Its last run, ${lastRun.id}, has not ended. Wait for it, or stop it.`,
      );
    const prompt = buildPlannerPrompt(deps, project, body);
    if (!prompt)
      throw new DomainError(
        "refused",
        `${project} has no goal to plan for. Write its planner's goals, start a mission, or add a directive.`,
      );
    const agent = this.resolveAgent(project);
    const permission = getStricterPermission(
      PERMISSION_BY_APPROVAL_MODE[approval],
      getMaxAgentPermission(deps.store, agent),
    );
    const input = {
      title: `Plan ${project}`,
      prompt,
      project,
      agent,
      permission,
      review: "none",
      onePass: true,
    } as const;
    const run = queueAutomationTask(deps, input, PLANNER_RUN_PROVENANCE, actor);
    this.scheduleChecks.delete(project);
    return run;
  }

  /** Returns the configured agent, else a ready lead (leads assign work), else the project's default agent. */
  private resolveAgent(project: string): string | null {
    const lead = this.deps.agents
      .list()
      .find(({ seniority, health }) => seniority === "lead" && health === "ready");
    return this.getSettings(project).agent ?? lead?.name ?? resolveDefaultAgent(this.deps, project);
  }

  private findLastRun(project: string): Task | undefined {
    return listPlannerRunTasks(this.deps.store, { project }, 1).items[0];
  }

  private getDueTime(project: string): number {
    const scheduleCheck = this.scheduleChecks.getOrInsertComputed(project, () => ({
      at: this.findLastRun(project)?.createdAt ?? this.deps.runtime.now().toISOString(),
      reason: null,
    }));
    return Date.parse(scheduleCheck.at) + this.getSettings(project).interval * MINUTE_MS;
  }

  private runDuePlanners(): void {
    const { runtime, store } = this.deps;
    runtime.forEachSafely(store.projects.listNames(), (project) => {
      if (this.getSettings(project).scheduled && this.getDueTime(project) <= runtime.now().getTime())
        this.runOnSchedule(project);
    });
  }

  private runOnSchedule(project: string): void {
    const recordSkip = (reason: string) =>
      this.scheduleChecks.set(project, { at: this.deps.runtime.now().toISOString(), reason });
    try {
      const reason = this.findSkipReason(project);
      if (reason) recordSkip(reason);
      else this.startRun(project, SYSTEM_ACTOR);
    } catch (error) {
      recordSkip(getErrorMessage(error));
      if (!(error instanceof DomainError)) throw error;
    } finally {
      this.deps.feed.invalidateQueries("planner.list");
    }
  }

  /**
   * Returns the reason to skip a scheduled run, or null to run. A scheduled run calls a model only if its prompt has
   * changed.
   */
  private findSkipReason(project: string): string | null {
    const { deps } = this;
    const hold = deps.admission.getGlobalHold();
    if (hold) return `${hold.reason}.`;
    const hasProposal = (task: Task) =>
      task.project === project && !task.parent && task.asks.some((ask) => ask.isProposal);
    if (deps.store.queries.listWithAsks().some(hasProposal)) return "Its proposals still wait for you.";
    const prompt = buildPlannerPrompt(deps, project, this.getSettings(project).body);
    const lastRun = this.findLastRun(project);
    const isPromptUnchanged =
      prompt &&
      lastRun &&
      parseBriefInput({ prompt }, []).prompt === deps.tasks.findIndexed(lastRun.id)?.prompt;
    return isPromptUnchanged && !isInProgressStatus(lastRun.status)
      ? "Nothing has changed since its last run."
      : null;
  }

  private handleTaskChange({ id, before, events }: TaskChange): void {
    const { tasks } = this.deps;
    const task = tasks.findIndexed(id);
    if (!task || isArchived(task)) return;
    if (isPlannerRun(task)) {
      const hasClosed = !isOpenStatus(task.status) && events.some(({ type }) => type === "moved");
      if (hasClosed) tasks.tryApplyCommand(id, { type: "archive", archived: true });
      return;
    }
    if (task.parent || before?.status !== "backlog") return;
    const proposal = before.asks.find((ask) => ask.isProposal);
    const isDeclined = events.some(
      (event) => event.type === "answered" && event.ask === proposal?.id && !event.allowed,
    );
    const isCreationProposal = proposal?.edit?.status !== undefined || proposal?.edit?.draft !== undefined;
    if (isDeclined && isCreationProposal && task.source === "planner" && task.draft)
      tasks.tryApplyCommand(id, { type: "cancel", reason: "You declined the planner's proposal" });
    // The user started the task directly, so the proposal is obsolete.
    else if (proposal && task.status !== "backlog")
      tasks.tryApplyCommand(id, { type: "withdraw", ask: proposal.id });
  }
}
