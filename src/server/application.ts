/** The composition root: the only file that names every feature. */

import { Engine, type EngineOptions } from "../engine/engine.ts";
import type { Feature } from "../engine/feature.ts";
import { createActivityFeature } from "../features/activity/feature.ts";
import { createAdvisorsFeature } from "../features/advisors/feature.ts";
import { createAgentsFeature } from "../features/agents/feature.ts";
import { createAuxiliaryRunsFeature } from "../features/auxiliary-runs/feature.ts";
import { createBoardFeature } from "../features/board/feature.ts";
import { createBriefReadingFeature } from "../features/brief-reading/feature.ts";
import { createBudgetsFeature } from "../features/budgets/feature.ts";
import { createCleanupFeature } from "../features/cleanup/feature.ts";
import { createComparisonsFeature } from "../features/comparisons/feature.ts";
import { createDelegationFeature } from "../features/delegation/feature.ts";
import { createFleetsFeature } from "../features/fleets/feature.ts";
import { createHeartbeatsFeature } from "../features/heartbeats/feature.ts";
import { createInboxFeature } from "../features/inbox/feature.ts";
import { createKnowledgeFeature } from "../features/knowledge/feature.ts";
import { createLearningFeature } from "../features/learning/feature.ts";
import { createMentionsFeature } from "../features/mentions/feature.ts";
import { createMergeFeature } from "../features/merge/feature.ts";
import { createMissionsFeature } from "../features/missions/feature.ts";
import { createNotificationsFeature } from "../features/notifications/feature.ts";
import { createPlannerFeature } from "../features/planner/feature.ts";
import { createPreviewsFeature } from "../features/previews/feature.ts";
import { createProjectsFeature } from "../features/projects/feature.ts";
import { createPullRequestsFeature } from "../features/pull-requests/feature.ts";
import { createReviewFeature } from "../features/review/feature.ts";
import { createSchedulesFeature } from "../features/schedules/feature.ts";
import { createSearchFeature } from "../features/search/feature.ts";
import { createSystemFeature } from "../features/system/feature.ts";
import { createTasksFeature } from "../features/tasks/feature.ts";
import { createTeamsFeature } from "../features/teams/feature.ts";
import { createTerminalsFeature } from "../features/terminals/feature.ts";
import { createTransferFeature } from "../features/transfer/feature.ts";
import { createWorkersFeature } from "../features/workers/feature.ts";
import { SLACK_PRINCIPAL } from "./auth/principal.ts";
import { OperationExecutor } from "./operations/operation-executor.ts";

/**
 * Builds the engine and all features, without starting them. Each factory declares the few services that it takes from
 * `services`, and gets another feature's service only where it is passed here. Features start in this order, which is
 * also the order of their hooks.
 */
export function createApplication(options: EngineOptions) {
  const engine = new Engine(options);
  const operations = new OperationExecutor(engine);
  const { services } = engine;
  function install<Installed extends Feature>(feature: Installed): Installed["services"] {
    engine.addFeature(feature);
    operations.addFeature(feature);
    return feature.services;
  }

  install(createTasksFeature(services));
  install(createProjectsFeature(services));
  install(createAgentsFeature(services));
  install(createTeamsFeature(services));
  install(createBudgetsFeature(services));
  install(createSystemFeature(services));
  install(createReviewFeature(services));
  install(createComparisonsFeature(services));
  // Fleets, mentions and the planner create tasks through delegation, and rely on its hook to restrict those tasks.
  install(createDelegationFeature(services));
  install(createCleanupFeature(services));
  install(createPreviewsFeature(services));

  const { workers } = install(createWorkersFeature(services));
  install(createTerminalsFeature({ ...services, workers }));
  const { branches } = install(createMergeFeature({ ...services, workers }));

  const { auxiliaryRuns } = install(createAuxiliaryRunsFeature(services));
  install(createAdvisorsFeature({ ...services, auxiliaryRuns }));
  install(createBriefReadingFeature({ ...services, auxiliaryRuns }));

  const { searchIndex, search } = install(createSearchFeature(services));
  install(createKnowledgeFeature({ ...services, searchIndex, search }));
  install(createLearningFeature(services));

  const { missions } = install(createMissionsFeature(services));
  const { launcher } = install(createFleetsFeature({ ...services, missions, branches }));
  const { scheduler } = install(createSchedulesFeature({ ...services, missions, launcher }));
  install(createMentionsFeature(services));
  const { heartbeats } = install(createHeartbeatsFeature(services));
  install(createPlannerFeature({ ...services, missions }));

  install(createBoardFeature({ ...services, scheduler }));
  install(createInboxFeature({ ...services, heartbeats }));
  install(createActivityFeature({ ...services, searchIndex, missions, scheduler, heartbeats }));

  const { github } = install(createPullRequestsFeature(services));
  install(createTransferFeature({ ...services, github }));
  install(
    createNotificationsFeature({
      ...services,
      callAsSlackUser: operations.createCaller(SLACK_PRINCIPAL, "slack"),
    }),
  );

  return { engine, operations };
}
