/** Converts a task's events to time spans, each with one phase and one agent. */
import type { RunSpan } from "../../contract/operations/review.ts";
import { evolve } from "../../core/lifecycle/evolve.ts";
import { createInitialTask } from "../../core/lifecycle/initial-state.ts";
import type { TaskEvent } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";

type SpanState = Omit<RunSpan, "from" | "to">;

function getSpanState({ status, run }: Task, lastSpan: RunSpan | undefined): SpanState | null {
  // Fall back to `lastSpan`: an agent whose run was suspended or ended with a plan is still waiting for an answer.
  const { agent, model = null } = run ?? lastSpan ?? {};
  if (!agent) return null;
  if (status === "waiting") return { agent, model, phase: "waiting" };
  if (status !== "active" || !run) return null;
  if (run.verifying) return { agent, model, phase: "verifying" };
  return { agent, model, phase: run.purpose === "plan" ? "planning" : "working" };
}

/** Returns one span per advisor of each panel. These spans may overlap the spans of the task's runs. */
function buildAdviceSpans(events: readonly TaskEvent[]): RunSpan[] {
  const spans: RunSpan[] = [];
  for (const event of events) {
    if (event.type !== "advised") continue;
    for (const span of spans) span.to ??= event.at;
    for (const agent of event.agents ?? [])
      spans.push({ agent, model: null, phase: "advising", from: event.at, to: null });
  }
  return spans;
}

export function buildTaskSpans(id: string, events: readonly TaskEvent[]): RunSpan[] {
  const [firstEvent, ...laterEvents] = events;
  if (firstEvent?.type !== "created") return [];
  const spans: RunSpan[] = [];
  let task = createInitialTask(id, firstEvent);
  for (const [index, event] of laterEvents.entries()) {
    task = evolve(task, event);
    // An agent without a configured model reports its model after the session opens.
    if (event.type === "heard" && task.run && event.model)
      task = { ...task, run: { ...task.run, model: event.model } };
    // Of events with the same timestamp, only the last produces a span; intermediate states have zero duration.
    if (laterEvents[index + 1]?.at === event.at) continue;
    const lastSpan = spans.at(-1);
    const spanState = getSpanState(task, lastSpan);
    if (lastSpan?.to === null) {
      if (lastSpan.phase === spanState?.phase && lastSpan.agent === spanState.agent) {
        lastSpan.model = spanState.model;
        continue;
      }
      lastSpan.to = event.at;
    }
    if (spanState) spans.push({ ...spanState, from: event.at, to: null });
  }
  return [...spans, ...buildAdviceSpans(events)].sort((left, right) => left.from.localeCompare(right.from));
}
