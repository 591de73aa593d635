import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { Feature } from "../../engine/feature.ts";
import { type HeartbeatDependencies, HeartbeatService } from "./heartbeat-service.ts";

/** Periodic pulses in which an agent starts work on its mentions, its checklist or its assigned tasks. */
export function createHeartbeatsFeature(deps: HeartbeatDependencies) {
  const heartbeats = new HeartbeatService(deps);
  return {
    services: { heartbeats },
    handlers: {
      "heartbeat.list": () => paginateItems(heartbeats.list()),
      "heartbeat.log": (input) => heartbeats.listPulses(input),
      "heartbeat.pulse": ({ name, task }) =>
        heartbeats.runPulse(deps.agents.get(name).name, { isManual: true, task }),
    },
    start: (disposables) => heartbeats.start(disposables),
  } satisfies Feature;
}
