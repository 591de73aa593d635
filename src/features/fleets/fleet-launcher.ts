import type { AgentRegistry } from "../../agents/registry.ts";
import type { FleetPlan } from "../../contract/operations/fleets.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import { validateReferences } from "../../core/lifecycle/references.ts";
import {
  isValidFleetSize,
  listFleetSizeWarnings,
  resizeFleet,
  resolveFleetSize,
  unassignClosedOperations,
  validateFleetRows,
} from "../../core/missions/fleet-plan.ts";
import { hasLiveFleet } from "../../core/missions/live-fleet.ts";
import type { Actor } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import type { FleetRow } from "../../core/task/task-schemas.ts";
import { isOpenStatus, USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { collectKnownNames, resolveDefaultAgent } from "../../engine/tasks/decision-context.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { Store } from "../../storage/store.ts";
import type { MissionService } from "../missions/mission-service.ts";
import { buildLeadSection } from "./prompt-sections.ts";

interface Dependencies {
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
  missions: MissionService;
}

/** Lists the open operations of `mission`, excluding drafts and operations assigned to the user. */
function listAssignableOperations(store: Store, mission: Task): Task[] {
  const operations = store.queries
    .listChildren(mission.id)
    .filter(({ status, draft, agent }) => isOpenStatus(status) && !draft && agent !== USER_ASSIGNEE);
  // Operations without dependencies sort first, in case the plan has fewer rows than operations.
  return operations.sort(
    (left, right) =>
      Number(left.needs.length > 0) - Number(right.needs.length > 0) ||
      left.priority.localeCompare(right.priority),
  );
}

/** Builds a mission's fleet plan and launches the plan. */
export class FleetLauncher {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  /** `requestedRows` are rows that the user edited from an earlier plan. They are ignored if the fleet is running. */
  buildPlan(name: string, requestedSize?: number, requestedRows?: FleetRow[]): FleetPlan {
    const { store, missions } = this.deps;
    const { settings } = store.config;
    const mission = missions.getByName(name);
    const isLive = hasLiveFleet(mission);
    const operations = listAssignableOperations(store, mission).map(({ id, title, agent }) => ({
      id,
      title,
      agent,
    }));
    const maxWorkers = settings["missions.maxWorkers"];
    const presetRows = isLive ? mission.launch?.rows : requestedRows;
    const size = resolveFleetSize({
      openOperations: operations.length,
      preset: mission.fleet,
      launch: presetRows?.length ?? requestedSize,
      maxWorkers,
      savedDefault: settings["missions.fleet"],
    });
    const agent =
      (mission.agent === USER_ASSIGNEE ? null : mission.agent) ??
      resolveDefaultAgent(this.deps, mission.project) ??
      "";
    const { rows, closed: closedIds } = unassignClosedOperations(
      presetRows ?? resizeFleet([], size.count, operations, agent),
      operations,
    );
    const isSizeInvalid = mission.fleet !== null && !isValidFleetSize(mission.fleet);
    const warnings = [
      ...listFleetSizeWarnings(size, maxWorkers),
      ...(isSizeInvalid
        ? [`Its \`fleet: ${mission.fleet}\` is not a usable number, so it is passed over.`]
        : []),
      ...(isLive ? [] : closedIds.map((id) => `${id} is no longer open, so its row is a floater.`)),
    ];
    return { mission: name, task: mission.id, isLive, size, maxWorkers, agent, rows, operations, warnings };
  }

  /**
   * Launches the fleet and returns the launched plan. If the mission already has a running fleet, returns its plan
   * unchanged.
   */
  dispatchMission(
    name: string,
    actor: Actor,
    { fleet, rows: requestedRows }: { fleet?: number; rows?: FleetRow[] } = {},
  ): FleetPlan {
    const { store, tasks } = this.deps;
    if (requestedRows && fleet !== undefined && fleet !== requestedRows.length)
      throw new DomainError(
        "invalid",
        `The plan has ${requestedRows.length} rows, not ${fleet}. Give the rows or a count.`,
      );
    const validationMessage = requestedRows && validateFleetRows(requestedRows);
    if (validationMessage) throw new DomainError("invalid", validationMessage);
    const plan = this.buildPlan(name, fleet, requestedRows);
    if (plan.isLive) return plan;
    if (!isOpenStatus(tasks.get(plan.task).status))
      throw new DomainError(
        "refused",
        `The mission ${name} is finished. Reactivate it with \`missionctl mission move ${name} planned\`.`,
      );
    const { rows, warnings } = plan;
    for (const agent of new Set(rows.map((row) => row.agent))) {
      if (!agent || agent === USER_ASSIGNEE)
        throw new DomainError(
          "refused",
          "A fleet needs an agent in each row, and none is set up as the default. `missionctl agent list` shows them.",
        );
      const referenceError = validateReferences(plan.task, { agent }, [], collectKnownNames(this.deps));
      if (referenceError) throw referenceError;
    }
    const launchedMission = tasks.applyCommands(plan.task, { type: "launch", rows }, actor);
    for (const { operation: id, agent } of rows) {
      const operation = id ? tasks.findIndexed(id) : null;
      if (!id || !operation) continue;
      if (operation.status !== "backlog") {
        if (operation.agent !== agent) warnings.push(`${id} has begun, so it stays with ${operation.agent}.`);
        continue;
      }
      const commands: TaskCommand[] = [{ type: "edit", changes: { agent } }, { type: "start" }];
      try {
        tasks.applyCommands(id, commands, actor);
      } catch (error) {
        warnings.push(`${id} could not be started. ${getErrorMessage(error)}`);
      }
    }
    // A commander that resumes its session receives no initial prompt, so the new plan is sent as a note.
    if (launchedMission.session?.agent === launchedMission.agent) {
      const text = joinParagraphs("The fleet has a new plan.", buildLeadSection(store, launchedMission));
      tasks.logEvent(plan.task, { type: "noted", text, wakes: false });
    }
    for (const text of warnings) tasks.logEvent(plan.task, { type: "notice", text });
    return plan;
  }
}
