import type { z } from "zod";
import type { Operation } from "./operation.ts";
import { activityOperations } from "./operations/activity.ts";
import { agentOperations } from "./operations/agents.ts";
import { boardOperations } from "./operations/board.ts";
import { budgetOperations } from "./operations/budgets.ts";
import { experimentOperations } from "./operations/experiments.ts";
import { fleetOperations, fleetTools } from "./operations/fleets.ts";
import { heartbeatOperations } from "./operations/heartbeats.ts";
import { inboxOperations } from "./operations/inbox.ts";
import { learningOperations } from "./operations/learning.ts";
import { lifecycleOperations } from "./operations/lifecycle.ts";
import { mentionOperations } from "./operations/mentions.ts";
import { mergeOperations } from "./operations/merge.ts";
import { missionOperations } from "./operations/missions.ts";
import { notificationOperations } from "./operations/notifications.ts";
import { phoneOperations } from "./operations/phone.ts";
import { plannerOperations } from "./operations/planner.ts";
import { projectOperations } from "./operations/projects.ts";
import { pullRequestOperations } from "./operations/pull-requests.ts";
import { reviewOperations } from "./operations/review.ts";
import { runOperations } from "./operations/run.ts";
import { scheduleOperations } from "./operations/schedules.ts";
import { searchOperations } from "./operations/search.ts";
import { serverOperations } from "./operations/server.ts";
import { taskOperations } from "./operations/tasks.ts";
import { tokenOperations } from "./operations/token.ts";
import { transferOperations } from "./operations/transfer.ts";
import { workerOperations } from "./operations/workers.ts";
import type { ScopedOperationName } from "./scopes.ts";

/**
 * The single table of all operations. The REST API, OpenAPI document, typed client, CLI and MCP tools are generated
 * from this table.
 */
export const contract = {
  ...serverOperations,
  ...boardOperations,
  ...taskOperations,
  ...lifecycleOperations,
  ...projectOperations,
  ...agentOperations,
  ...scheduleOperations,
  ...budgetOperations,
  ...reviewOperations,
  ...mergeOperations,
  ...learningOperations,
  ...missionOperations,
  ...fleetOperations,
  ...inboxOperations,
  ...mentionOperations,
  ...heartbeatOperations,
  ...plannerOperations,
  ...searchOperations,
  ...activityOperations,
  ...transferOperations,
  ...tokenOperations,
  ...pullRequestOperations,
  ...notificationOperations,
  ...phoneOperations,
  ...experimentOperations,
  ...workerOperations,
  ...runOperations,
  ...fleetTools,
} satisfies Record<ScopedOperationName, unknown>;

export type OperationName = keyof typeof contract;
export type OperationInput<Name extends OperationName> = z.input<(typeof contract)[Name]["input"]>;
export type ParsedOperationInput<Name extends OperationName> = z.output<(typeof contract)[Name]["input"]>;
export type OperationOutput<Name extends OperationName> = z.output<(typeof contract)[Name]["output"]>;

export const operationEntries = Object.entries(contract) as [OperationName, Operation][];

export type OperationRoutes = Record<OperationName, Operation["route"]>;

/**
 * The route of each operation, which is all that a client needs at run time. The web build inlines this table to keep
 * zod out of the browser bundle.
 */
export const operationRoutes = Object.fromEntries(
  operationEntries.map(([name, { route }]) => [name, route]),
) as OperationRoutes;
