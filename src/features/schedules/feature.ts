import type { AgentRegistry } from "../../agents/registry.ts";
import { paginateItems } from "../../contract/pagination/paginate.ts";
import { describeCadence } from "../../core/schedules/cadence.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Feature } from "../../engine/feature.ts";
import type { MissionService } from "../missions/mission-service.ts";
import { ScheduleService } from "./schedule-service.ts";
import { Scheduler, type SchedulerDependencies } from "./scheduler.ts";
import { listUpcomingFirings } from "./views.ts";

interface Dependencies extends SchedulerDependencies {
  feed: ChangeFeed;
  agents: AgentRegistry;
  missions: MissionService;
}

/** Schedules, which start a task, dispatch a mission or run a command at recurring times. */
export function createSchedulesFeature(deps: Dependencies) {
  const { runtime, feed, store } = deps;
  const scheduler = new Scheduler(deps);
  const schedules = new ScheduleService({ ...deps, scheduler });
  const publishSnapshot = () => feed.publishIfChanged({ type: "schedules", items: scheduler.listViews() });
  return {
    services: { scheduler },
    handlers: {
      "schedule.add": (input) => schedules.addSchedule(input),
      "schedule.edit": (input) => schedules.editSchedule(input),
      "schedule.list": () => paginateItems(scheduler.listViews()),
      "schedule.show": ({ name }) => schedules.getDetails(name),
      "schedule.enable": ({ name }) => schedules.setEnabled(name, true),
      "schedule.disable": ({ name }) => schedules.setEnabled(name, false),
      "schedule.run": ({ name }) => schedules.fireSchedule(name),
      "schedule.history": (input) => schedules.listFirings(input),
      "schedule.remove"({ name }) {
        schedules.removeSchedule(name);
        return { name };
      },
      "schedule.preview"({ cron = null, every = null, tz = null }) {
        const cadence = { cron, every, tz };
        return { words: describeCadence(cadence), next: listUpcomingFirings(cadence, runtime.now()) };
      },
    },
    start(disposables) {
      for (const topic of [scheduler.changes, store.schedules.changes])
        disposables.defer(topic.subscribe(() => runtime.defer(publishSnapshot)));
      scheduler.start(disposables);
    },
  } satisfies Feature;
}
