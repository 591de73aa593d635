/** Builds the API views of missions. */

import { dirname } from "node:path";
import type { MissionCard, MissionView } from "../../contract/views/missions.ts";
import { lintMission } from "../../core/missions/lint.ts";
import { hasLiveFleet } from "../../core/missions/live-fleet.ts";
import { getMissionStage } from "../../core/missions/stages.ts";
import {
  listMissionTimelineItems,
  listOperationTimelineItems,
  type MissionTimelineItem,
} from "../../core/missions/timeline.ts";
import { listUnmetDependencies } from "../../core/task/dependencies.ts";
import { getDisplayState } from "../../core/task/derived-state.ts";
import { findMissionName, isArchived, type Task } from "../../core/task/task.ts";
import { isCriterionMet } from "../../core/task/verification.ts";
import { isOpenStatus } from "../../core/task/vocabulary.ts";
import type { AdmissionControl } from "../../engine/admission/admission-control.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import type { Store } from "../../storage/store.ts";
import type { MissionDocuments } from "./mission-documents.ts";
import type { MissionFinder } from "./mission-finder.ts";
import type { MissionLog } from "./mission-log.ts";

export interface MissionViewDependencies {
  runtime: Runtime;
  store: Store;
  admission: AdmissionControl;
  views: ViewBuilder;
  finder: MissionFinder;
  log: MissionLog;
  documents: MissionDocuments;
}

function toOperationSummary({ store, admission }: MissionViewDependencies, operation: Task) {
  const { id, title, status, needs, agent } = operation;
  const blockedBy = isOpenStatus(status)
    ? listUnmetDependencies(operation, (otherId) => store.queries.findLinks(otherId)).length
    : 0;
  const isHeld = status === "queued" && blockedBy === 0 && admission.getTaskHold(operation) !== null;
  return { id, title, status, state: getDisplayState(operation, blockedBy, isHeld), needs, agent };
}

export function getMissionMetrics(deps: MissionViewDependencies, mission: Task) {
  const { store, finder, log } = deps;
  const { id, criteria } = mission;
  const name = findMissionName(mission) ?? "";
  const statusCounts = finder.queries.countOperationsByStatus(name, isArchived(mission));
  const sumCounts = (rows: typeof statusCounts) => rows.reduce((total, { count }) => total + count, 0);
  return {
    name,
    stage: getMissionStage(mission.status),
    hasFleet: hasLiveFleet(mission),
    goals: {
      met: criteria.filter((criterion) => isCriterionMet(mission, criterion)).length,
      total: criteria.length,
    },
    progress: {
      total: sumCounts(statusCounts),
      statuses: Object.fromEntries(statusCounts.map(({ status, count }) => [status, count])),
    },
    lint: lintMission(mission, {
      openOperations: sumCounts(statusCounts.filter(({ status }) => isOpenStatus(status))),
      lastChanges: statusCounts.map(({ updatedAt }) => updatedAt),
      settings: store.config.settings,
      now: deps.runtime.now(),
      overviewLength: log.getOverviewLength(id),
      hasConflict: log.getConflicts(id).length > 0,
      hasUnreadableFleet:
        log.hasUnreadableFleet(id) ||
        /^Cannot read `fleet`/i.test(store.index.findProblemMessage(mission.file) ?? ""),
    }),
  };
}

export function toMissionCard(deps: MissionViewDependencies, mission: Task): MissionCard {
  const card = deps.views.toCard(mission);
  const { id, title, status, state, labels, file, branch, worktree } = card;
  const { project, agent, priority, archived, updatedAt, blockedBy, paused, canRemove } = card;
  return {
    ...{ id, title, status, state, labels, file, branch, worktree },
    ...{ project, agent, priority, archived, updatedAt, blockedBy, paused, canRemove },
    ...getMissionMetrics(deps, mission),
  };
}

export function toMissionView(deps: MissionViewDependencies, mission: Task): MissionView {
  return {
    ...deps.views.toTaskView(mission),
    ...getMissionMetrics(deps, mission),
    operations: deps.finder.listOperations(mission).map((operation) => toOperationSummary(deps, operation)),
    folder: deps.store.home.resolvePath(dirname(mission.file)),
    logConflicts: deps.log.getConflicts(mission.id),
  };
}

/** Returns the timeline, newest first. A manually added document has no event, so its modification time is used. */
export function buildMissionTimeline(
  { store, finder, documents }: MissionViewDependencies,
  mission: Task,
): MissionTimelineItem[] {
  const events = store.tasks.readEvents(mission);
  const loggedPaths = new Set(events.flatMap((event) => (event.type === "documented" ? event.document : [])));
  const manualDocuments = documents.listByMission(mission).filter(({ path }) => !loggedPaths.has(path));
  const entries: MissionTimelineItem[] = [
    ...listMissionTimelineItems(mission.id, events),
    ...finder
      .listOperations(mission)
      .flatMap((operation) => listOperationTimelineItems(operation, store.tasks.readEvents(operation))),
    ...manualDocuments.map(({ path, updatedAt }) => ({
      at: updatedAt,
      kind: "document" as const,
      task: mission.id,
      text: `${path} was added by hand`,
      status: null,
      by: null,
    })),
  ];
  return entries.sort((left, right) => left.at.localeCompare(right.at)).reverse();
}
