/** Suspends idle runs, which are resumed when their task continues. */
import { listUnblockedQueuedIds } from "../../storage/index/queue-queries.ts";
import type { Store } from "../../storage/store.ts";
import type { AdmissionControl } from "../admission/admission-control.ts";
import type { HookRegistry } from "../hooks/hooks.ts";
import type { ActiveRuns } from "../runs/active-runs.ts";
import type { TaskService } from "../tasks/task-service.ts";
import { countFreeParentSlots } from "../tasks/task-tree.ts";
import type { RunQueue } from "./run-queue.ts";

/** Number of tasks at the head of the queue for which an idle run may be evicted from a worker slot. */
const QUEUE_LOOKAHEAD_COUNT = 50;

interface Dependencies {
  hooks: HookRegistry;
  store: Store;
  tasks: TaskService;
  admission: AdmissionControl;
  runs: ActiveRuns;
}

/** Suspends idle runs beyond `limits.idle`, longest idle first, because agent processes use a lot of memory. */
export function suspendIdleRuns(deps: Dependencies, queue: RunQueue): void {
  const { runs, store, tasks } = deps;
  const workers = deps.hooks.getRemoteExecutor();
  const suspendRun = ({ id, run }: { id: string; run: string }) =>
    tasks.tryApplyCommand(id, { type: "suspend", run });
  const idleRuns = store.queries.listCurrentRuns().filter(({ id, slot }) => !slot && runs.findDriver(id));
  for (const idleRun of idleRuns) if (workers.isDraining(idleRun.run)) suspendRun(idleRun);
  const excessCount = idleRuns.length - store.config.settings["limits.idle"];
  if (excessCount <= 0 && !idleRuns.some(({ remote }) => remote)) return;
  const oldestFirst = idleRuns
    .map((idleRun) => ({ ...idleRun, since: tasks.findIndexed(idleRun.id)?.movedAt ?? "" }))
    .sort((left, right) => left.since.localeCompare(right.since));
  for (const idleRun of excessCount > 0
    ? oldestFirst.slice(0, excessCount)
    : selectRunsToEvict(deps, queue, oldestFirst))
    suspendRun(idleRun);
}

/** Returns at most one idle run whose worker slot a queued task needs. Idle remote runs otherwise keep their slots. */
function selectRunsToEvict<IdleRun extends { run: string }>(
  deps: Dependencies,
  queue: RunQueue,
  idleRuns: IdleRun[],
): IdleRun[] {
  const { runs, store, tasks, hooks, admission } = deps;
  if (runs.isReleasingWorkerSlot()) return [];
  for (const id of listUnblockedQueuedIds(store, QUEUE_LOOKAHEAD_COUNT)) {
    const task = queue.canDispatch(id) ? tasks.findIndexed(id) : null;
    if (!task || queue.selectTarget(task) !== null || admission.getTaskHold(task)) continue;
    const idleRun =
      countFreeParentSlots(deps.store, task) > 0 &&
      hooks.getRemoteExecutor().findEvictableRun(task, idleRuns);
    if (idleRun) return [idleRun];
  }
  return [];
}
