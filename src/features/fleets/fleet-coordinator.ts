/** Propagates task changes between parents and children. This module wakes a lead, so a lead never polls. */

import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import {
  buildChildDecisionPrompt,
  buildChildrenClosedPrompt,
  buildUnassignedTasksPrompt,
} from "../../core/prompts/fleet-prompts.ts";
import { listUnmetDependencies } from "../../core/task/dependencies.ts";
import { type Actor, type TransitionCause, USER_ACTOR } from "../../core/task/events.ts";
import { isLead, isMission, shouldMergeChildren, type Task } from "../../core/task/task.ts";
import { isInProgressStatus, isMorePermissive, isOpenStatus } from "../../core/task/vocabulary.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { listDescendantTasks, loadChildTasks } from "../../engine/tasks/task-tree.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import type { MissionService } from "../missions/mission-service.ts";
import { writeFleetDigest } from "./fleet-digest.ts";

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  runs: ActiveRuns;
  missions: MissionService;
}

const STALLED_WORK_QUESTION = "What should happen to that work?";

function findMoveCause(events: TaskChange["events"]): TransitionCause | undefined {
  return events.findLast((event) => event.type === "moved")?.cause;
}

/**
 * Returns the command that a move of `task` cascades to its descendants, or null. Descendants stop when their lead is
 * dismissed or force-closed.
 */
function getCascadeCommand(task: Task, cause: TransitionCause | undefined): TaskCommand | null {
  if (cause === "cancelled") return { type: "cancel", reason: `Its parent ${task.id} was cancelled` };
  const shouldStop = cause === "stopped" || (isLead(task) && (cause === "dismissed" || cause === "forced"));
  return shouldStop ? { type: "stop" } : null;
}

export class FleetCoordinator {
  private readonly deps: Dependencies;
  /** By lead task id, the last reminder sent about unassigned children. */
  private readonly lastReminders = new Map<string, string>();

  constructor(deps: Dependencies) {
    this.deps = deps;
    deps.tasks.changes.subscribe((change) => {
      if (change.events.length > 0 || !change.after) deps.runtime.defer(() => this.handleTaskChange(change));
    });
  }

  /** Wakes stalled parents, since a crash can occur after a child closes and before its parent is woken. */
  start(): void {
    const { runtime, store } = this.deps;
    runtime.forEachSafely(store.queries.listActiveWithoutRun(), ({ id }) => this.wakeIfStalled(id));
  }

  private handleTaskChange(change: TaskChange): void {
    this.propagateToDescendants(change);
    const { id, after, events } = change;
    if (after && isMission(after) && events.some(({ type }) => type === "moved"))
      writeFleetDigest(this.deps, after);
    if (events.some((event) => event.type === "run-ended" && event.outcome === "delegated"))
      this.wakeIfStalled(id);
    this.propagateToParent(change);
  }

  private propagateToDescendants({ id, before, after, events }: TaskChange): void {
    if (!after || !isInProgressStatus(after.status)) this.lastReminders.delete(id);
    if (!before || !after) return;
    const command = getCascadeCommand(after, findMoveCause(events));
    if (command)
      for (const descendant of listDescendantTasks(this.deps.store, after))
        if (isOpenStatus(descendant.status)) this.deps.tasks.tryApplyCommand(descendant.id, command);
    const editEvent = events.find(({ type }) => type === "edited");
    if (editEvent)
      this.propagateEditToChildren(
        before,
        after,
        editEvent.actor.kind === "person" ? editEvent.actor : USER_ACTOR,
      );
  }

  private propagateEditToChildren(before: Task, after: Task, actor: Actor): void {
    const { tasks, store, runs } = this.deps;
    const { project, permission } = after;
    // A child left in the previous project would never be merged and would close without review.
    const hasProjectChanged = before.project !== project && shouldMergeChildren(after);
    // A task created by an agent must not have a wider permission than that agent's task.
    const isPermissionReduced = isMorePermissive(before.permission, permission);
    if (!hasProjectChanged && !isPermissionReduced) return;
    for (const child of store.queries.listChildren(after.id).filter(({ status }) => isOpenStatus(status))) {
      if (hasProjectChanged && child.project === before.project)
        tasks.tryApplyCommand(child.id, { type: "edit", changes: { project } }, actor);
      if (isPermissionReduced && child.source === "agent" && isMorePermissive(child.permission, permission))
        tasks.tryApplyCommand(child.id, { type: "edit", changes: { permission } }, actor);
    }
    if (isPermissionReduced) runs.reevaluatePendingAsks();
  }

  private propagateToParent({ before, after, events }: TaskChange): void {
    const { tasks, store } = this.deps;
    const parent = before?.parent ? tasks.findIndexed(before.parent) : null;
    const hasParentChanged = after?.parent !== before?.parent;
    if (!before || !parent || (before.status === after?.status && !hasParentChanged)) return;
    // Do not notify a lead of changes that the lead made.
    if (events.some(({ actor }) => actor.kind === "delegate" && actor.task === parent.id)) return;
    const hasClosed =
      isOpenStatus(before.status) && (hasParentChanged || !(after && isOpenStatus(after.status)));
    if (hasClosed && store.queries.listOpenChildIds(parent.id).length === 0) {
      tasks.tryApplyCommand(parent.id, {
        type: "wake",
        text: buildChildrenClosedPrompt(loadChildTasks(this.deps.store, parent.id)),
      });
    } else if (
      after &&
      !hasParentChanged &&
      isLead(parent) &&
      (after.status === "review" || findMoveCause(events) === "failed")
    ) {
      tasks.tryApplyCommand(parent.id, { type: "wake", text: buildChildDecisionPrompt(after) });
    } else {
      this.wakeIfStalled(parent.id);
    }
    // Withdraw the question if the user has resolved the stall by changing the children, so that the lead does not wait
    // for an answer.
    const stalledAsk = parent.asks.find(({ text }) => text.endsWith(STALLED_WORK_QUESTION));
    if (stalledAsk && this.listStalledChildIds(parent.id).length === 0)
      tasks.tryApplyCommand(parent.id, { type: "withdraw", ask: stalledAsk.id });
  }

  /**
   * Wakes a waiting parent whose children are all closed or stalled in the backlog. A lead is reminded of the same
   * stalled children once; after that the user is asked.
   */
  private wakeIfStalled(id: string): void {
    const { tasks, store } = this.deps;
    const parent = tasks.findIndexed(id);
    if (parent?.status !== "active" || parent.run || parent.isManual || !parent.session) return;
    if (store.queries.listOpenChildIds(id).length === 0) {
      tasks.tryApplyCommand(id, {
        type: "wake",
        text: buildChildrenClosedPrompt(loadChildTasks(this.deps.store, id)),
      });
      return;
    }
    const stalledIds = isLead(parent) ? this.listStalledChildIds(id) : [];
    if (stalledIds.length === 0) return;
    const text = buildUnassignedTasksPrompt(stalledIds);
    if (this.lastReminders.get(id) === text) {
      tasks.tryApplyCommand(id, {
        type: "raise",
        ask: { kind: "question", text: `${text} ${STALLED_WORK_QUESTION}` },
      });
    } else {
      this.lastReminders.set(id, text);
      tasks.tryApplyCommand(id, {
        type: "wake",
        text: `${text} Queue that work with \`assign_task\`, cancel it, or ask the person.`,
      });
    }
  }

  /**
   * Returns the ids of the backlog children if every other open child is blocked by a sibling, otherwise an empty
   * array.
   */
  private listStalledChildIds(parentId: string): string[] {
    const openChildren = this.deps.store.queries
      .listChildren(parentId)
      .filter(({ status }) => isOpenStatus(status));
    const isBlockedBySibling = (child: Task) =>
      child.status === "queued" &&
      listUnmetDependencies(child, (id) => this.deps.store.queries.findLinks(id)).some((id) =>
        openChildren.some((sibling) => sibling.id === id),
      );
    const backlogChildren = openChildren.filter(({ status }) => status === "backlog");
    return openChildren.every((child) => backlogChildren.includes(child) || isBlockedBySibling(child))
      ? backlogChildren.map(({ id }) => id)
      : [];
  }
}
