import type { HeartbeatView, Pulse } from "../../contract/views/heartbeats.ts";
import type { OutputRenderers } from "./renderers.ts";
import type { TableRow } from "./table.ts";
import { formatTable } from "./table.ts";
import { formatLocalTime, formatPage } from "./tasks.ts";

const toPulseRow = ({ at, outcome, task, reason }: Pulse): TableRow => [
  formatLocalTime(at),
  outcome,
  task,
  reason,
];

export function formatHeartbeatInterval({ enabled, minutes, next }: HeartbeatView): string {
  return enabled && next ? `every ${minutes} minutes, next at ${formatLocalTime(next)}` : "off";
}

export const HEARTBEAT_RENDERERS: OutputRenderers = {
  "heartbeat.list": (page) =>
    formatPage(
      page,
      formatTable(
        page.items.map((view) => [
          view.name,
          formatHeartbeatInterval(view),
          `${view.today} of ${view.dailyCap} today`,
          view.last && `${view.last.outcome}: ${view.last.reason}`,
        ]),
      ),
      "No agent has a heartbeat. Turn one on with `missionctl agent setup NAME --heartbeat`.",
    ),
  "heartbeat.log": (page) =>
    formatPage(page, formatTable(page.items.map(toPulseRow)), "It has not pulsed yet."),
  "heartbeat.pulse": (pulse) => formatTable([toPulseRow(pulse).slice(1).filter(Boolean)]),
};
