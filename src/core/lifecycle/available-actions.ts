/** Computes the actions available on a card by calling `decide`, so that the UI does not duplicate lifecycle rules. */

import { DomainError } from "../errors/domain-error.ts";
import { USER_ACTOR } from "../task/events.ts";
import { isArchived, type Task } from "../task/task.ts";
import { TASK_STATUSES, type TaskStatus, USER_ASSIGNEE } from "../task/vocabulary.ts";
import type { DecisionContext } from "./commands.ts";
import { decide } from "./decide.ts";
import { validateDeletion } from "./editing.ts";

interface AvailableActions {
  moves: TaskStatus[];
  /** Whether the task can be deleted or archived. */
  canRemove: boolean;
}

/**
 * A context without blockers. Actions that the gate or a missing project would reject stay available, so that the user
 * sees the error message.
 */
export const PERMISSIVE_CONTEXT: DecisionContext = {
  findTask: () => null,
  listOpenChildren: () => [],
  projects: ["any"],
  agents: ["any"],
  environments: [],
  defaultProject: "any",
  defaultAgent: "any",
  openChildren: [],
  freeSlots: 1,

  hold: null,
  findFallbackAgent: () => null,
  projectCheck: null,
  auditor: null,
  maxRetries: 0,
  maxTurns: 0,
  teams: [],
  listKnowledgeSets: () => [],
  mergesIntoParent: false,
  teamLead: null,
  findModel: () => null,
  branchHeldBy: null,
  ownCheckout: null,
};

const actionsCache = new Map<string, AvailableActions>();

export function getAvailableActions(task: Task): AvailableActions {
  const isAssignedToUser = task.agent === USER_ASSIGNEE;
  const cacheKey = [
    task.status,
    task.run !== null,
    isAssignedToUser,
    isArchived(task),
    task.asks.some(({ kind }) => kind === "failure"),
  ].join();
  const cachedActions = actionsCache.get(cacheKey);
  if (cachedActions) return cachedActions;
  const minimalTask: Task = {
    ...task,
    project: null,
    agent: isAssignedToUser ? USER_ASSIGNEE : null,
    environment: null,
    team: null,
    needs: [],
    criteria: [],
    review: "accept",
  };
  const isAllowed = (to: TaskStatus) =>
    !(
      decide(minimalTask, { type: "move", to, note: "Any" }, USER_ACTOR, PERMISSIVE_CONTEXT) instanceof
      DomainError
    );
  const actions = {
    moves: TASK_STATUSES.filter((to) => to !== "active" && isAllowed(to)),
    canRemove: !validateDeletion(minimalTask, PERMISSIVE_CONTEXT),
  };
  actionsCache.set(cacheKey, actions);
  return actions;
}
