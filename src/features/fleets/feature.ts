import type { AgentRegistry } from "../../agents/registry.ts";
import type { Dispatcher } from "../../engine/dispatch/dispatcher.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import { createToolHandler, type Feature } from "../../engine/feature.ts";
import type { HookRegistry } from "../../engine/hooks/hooks.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import type { WorkspaceService } from "../../engine/workspaces/workspace-service.ts";
import type { Store } from "../../storage/store.ts";
import type { BranchService } from "../merge/branch-service.ts";
import type { MissionService } from "../missions/mission-service.ts";
import { ChildMerger } from "./child-merger.ts";
import { FleetCoordinator } from "./fleet-coordinator.ts";
import { listFleetDigests } from "./fleet-digest.ts";
import { FleetLauncher } from "./fleet-launcher.ts";
import { LeadTools } from "./lead-tools.ts";
import { MemberTools } from "./member-tools.ts";
import { mergeBeforeAccept, mergeBeforeDelivery } from "./parent-merge.ts";
import { buildFleetSections } from "./prompt-sections.ts";
import { listFleetRoles } from "./roles.ts";

interface Dependencies {
  runtime: Runtime;
  hooks: HookRegistry;
  feed: ChangeFeed;
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
  workspaces: WorkspaceService;
  runs: ActiveRuns;
  dispatcher: Dispatcher;
  views: ViewBuilder;
  missions: MissionService;
  branches: BranchService;
}

/** Missions and teams in which a lead splits work into child tasks, whose branches merge into the lead's. */
export function createFleetsFeature(deps: Dependencies) {
  const { store, tasks, views, missions } = deps;
  const launcher = new FleetLauncher(deps);
  const coordinator = new FleetCoordinator(deps);
  const childMerger = new ChildMerger(deps);
  const leadTools = new LeadTools(deps);
  const memberTools = new MemberTools(deps);
  const mergeDeps = { ...deps, childMerger };
  return {
    services: { launcher },
    handlers: {
      "mission.plan": ({ name, fleet }) => launcher.buildPlan(name, fleet),
      "mission.dispatch"({ name, ...launchOptions }, { actor }) {
        const plan = launcher.dispatchMission(name, actor, launchOptions);
        return { ...views.toTaskView(tasks.get(plan.task)), plan };
      },
      "mission.digests": (input) => listFleetDigests(deps, input),
      "run.create": createToolHandler((driver, input) => leadTools.createChildTask(driver, input)),
      "run.assign": createToolHandler((driver, input) => leadTools.assignChildTask(driver, input)),
      "run.message": createToolHandler((driver, input) => leadTools.messageChildTask(driver, input)),
      "run.return": createToolHandler((driver, input) => leadTools.returnChildTask(driver, input)),
      "run.cancel": createToolHandler((driver, input) => leadTools.cancelChildTask(driver, input)),
      "run.children": createToolHandler((driver) => leadTools.listChildTasks(driver)),
      "run.read": createToolHandler((driver, input) => memberTools.readMissionDocument(driver, input)),
      "run.write": createToolHandler((driver, input) => memberTools.addMissionDocument(driver, input)),
      "run.evidence": createToolHandler((driver, input) => memberTools.addMissionEvidence(driver, input)),
    },
    hooks: {
      isDispatchBlocked: (id) => childMerger.isMergingInto(id),
      beforeRun: (task) => childMerger.withParentBase(task),
      buildPromptSections: (task) => buildFleetSections(store, task).map((text) => ({ kind: "role", text })),
      listToolRoles: listFleetRoles,
      beforeDelivery: (run, delivery, signal) => mergeBeforeDelivery(mergeDeps, run, delivery, signal),
      beforeAccept: (id, command, actor) => mergeBeforeAccept(mergeDeps, id, command, actor),
    },
    targets: { "mission.dispatch": ({ name }) => missions.getByName(name) },
    start: () => coordinator.start(),
  } satisfies Feature;
}
