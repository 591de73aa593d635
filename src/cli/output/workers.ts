import type { WorkerList } from "../../contract/operations/workers.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatTable } from "./table.ts";
import { formatLocalTime } from "./tasks.ts";

function formatWorkerList({ items, here, broker, problem }: WorkerList): string {
  return joinParagraphs(
    formatTable([
      ["NAME", "STATE", "LOAD", "LABELS", "AGENTS", "LAST CONTACT", "TASKS"],
      ["this machine", "ready", `${here.running}/${here.slots}`],
      ...items.map(({ name, state, tasks, slots, labels, agents, lastContact }) => [
        name,
        state,
        `${tasks.length}/${slots}`,
        labels.join(", "),
        agents.join(", "),
        formatLocalTime(lastContact),
        tasks.join(", "),
      ]),
    ]),
    problem,
    !broker &&
      "To add machines, run `missionctl config set workers.nats URL` here and `missionctl worker --nats URL` on each.",
  );
}

export const WORKER_RENDERERS: OutputRenderers = {
  "worker.list": formatWorkerList,
  "worker.drain": formatWorkerList,
  "worker.resume": formatWorkerList,
};
