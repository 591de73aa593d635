/** Builds a mission's timeline from the events of the mission and of its operations. */
import { describeActor, describeEvent } from "../history/describe-event.ts";
import { evolve } from "../lifecycle/evolve.ts";
import { createInitialTask } from "../lifecycle/initial-state.ts";
import type { TaskEvent } from "../task/events.ts";
import { findMissionName, isArchived, type Task } from "../task/task.ts";
import { isCriterionMet } from "../task/verification.ts";
import type { TaskStatus } from "../task/vocabulary.ts";

export const TIMELINE_ITEM_KINDS = ["status", "forced", "operation", "goal", "document", "notice"] as const;

export interface MissionTimelineItem {
  at: string;
  kind: (typeof TIMELINE_ITEM_KINDS)[number];
  /** The id of the mission or operation that the item describes. */
  task: string;
  text: string;
  /** The new status if the event is a status change, otherwise null. */
  status: TaskStatus | null;
  by: string | null;
}

type ItemContent = Pick<MissionTimelineItem, "kind" | "text">;

/** Causes of transitions between the queue and a slot, which the timeline omits. */
const ROUTINE_CAUSES = ["dispatched", "verifying", "woken", "answered", "interrupted"];

function createTimelineItem(task: string, event: TaskEvent, content: ItemContent): MissionTimelineItem {
  const by = event.actor.kind === "system" ? null : describeActor(event.actor);
  return { at: event.at, task, status: event.type === "moved" ? event.to : null, by, ...content };
}

function describeFileMove(before: Task, after: Task): string {
  if (isArchived(before) !== isArchived(after))
    return isArchived(after) ? "Archived" : "Taken out of the archive";
  const previousName = findMissionName(before);
  return previousName ? `Renamed from ${previousName} to ${findMissionName(after)}` : "Made a mission";
}

function describeMissionEvent(event: TaskEvent, before: Task, after: Task): ItemContent[] {
  const text = describeEvent(event);
  switch (event.type) {
    case "moved":
      if (event.cause === "forced")
        return [{ kind: "forced", text: `Completed by force, although ${event.note}` }];
      return ROUTINE_CAUSES.includes(event.cause)
        ? []
        : [{ kind: "status", text: event.cause === "accepted" ? "Completed" : text }];
    case "filed":
      return [{ kind: "status", text: describeFileMove(before, after) }];
    case "launched":
    case "paused":
    case "merged":
      return [{ kind: "status", text }];
    case "documented":
      return [{ kind: "document", text }];
    case "evidenced":
      return [{ kind: "goal", text }];
    case "notice":
    case "edit-refused":
      return [{ kind: "notice", text }];
    default:
      return [];
  }
}

function getMetCriteria(task: Task): Set<string> {
  return new Set(
    task.criteria.flatMap((criterion) => (isCriterionMet(task, criterion) ? criterion.text : [])),
  );
}

export function listMissionTimelineItems(
  id: string,
  [firstEvent, ...events]: TaskEvent[],
): MissionTimelineItem[] {
  if (firstEvent?.type !== "created") return [];
  const items = [createTimelineItem(id, firstEvent, { kind: "status", text: "Created" })];
  let task = createInitialTask(id, firstEvent);
  for (const event of events) {
    const nextTask = evolve(task, event);
    const goals = [...getMetCriteria(nextTask).difference(getMetCriteria(task))].map(
      (goal): ItemContent => ({ kind: "goal", text: `Goal met: ${goal}` }),
    );
    for (const content of [...describeMissionEvent(event, task, nextTask), ...goals])
      items.push(createTimelineItem(id, event, content));
    task = nextTask;
  }
  return items;
}

export function listOperationTimelineItems({ id, title }: Task, events: TaskEvent[]): MissionTimelineItem[] {
  return events.flatMap((event) => {
    const isIncluded =
      event.type === "created" || (event.type === "moved" && !ROUTINE_CAUSES.includes(event.cause));
    return isIncluded
      ? createTimelineItem(id, event, { kind: "operation", text: `${title} · ${describeEvent(event)}` })
      : [];
  });
}
