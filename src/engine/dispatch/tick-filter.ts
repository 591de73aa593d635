/** Filters out task changes that cannot affect scheduling, so that most writes trigger no tick. */
import type { TaskEvent } from "../../core/task/events.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import type { AdmissionControl } from "../admission/admission-control.ts";

const IGNORED_FIELDS = new Set(["title", "prompt", "labels", "priority", "due", "estimate"]);
const IGNORED_EVENT_TYPES = new Set<TaskEvent["type"]>([
  ...(["notice", "progress", "heard", "summarised", "decided", "prepared", "scored"] as const),
  ...(["attached", "detached", "given", "consulted", "learned", "mentioned"] as const),
]);

export function requiresTick(
  { admission, store }: { admission: AdmissionControl; store: Store },
  { before, after, events }: TaskChange,
): boolean {
  if (!after || events.length === 0) return true;
  if (!before && after.status === "backlog") return store.config.settings["autoStart.enabled"];
  return events.some((event) => {
    if (event.type === "edited")
      return Object.keys(event.changes).some((field) => !IGNORED_FIELDS.has(field));
    if (event.type === "message") return event.wakes;
    if (event.type === "used") return (admission.getGlobalHold() ?? admission.getCapHold(after)) !== null;
    return !IGNORED_EVENT_TYPES.has(event.type);
  });
}
