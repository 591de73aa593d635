/**
 * Tracks each `@agent` mention through the states `pending`, `seen` and `answered`. Heartbeats, not this module, start
 * the mentioned agent.
 */

import type { AgentRegistry } from "../../agents/registry.ts";
import type { TaskEvent } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import { getTaskTraits } from "../../core/task/task-traits.ts";
import { isOpenStatus, USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import { findMentionedAgents } from "../../core/text/mentions.ts";
import type { HookRegistry } from "../../engine/hooks/hooks.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { Store } from "../../storage/store.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import { canReceiveMessage } from "../delegation/message-authorization.ts";
import {
  getUpdateAuthor,
  isUpdateEvent,
  listPendingMentions,
  parseReplyOrigin,
  type TaskUpdateEvent,
  updateMentions,
} from "./mentions.ts";

export interface MentionTrackerDependencies {
  runtime: Runtime;
  hooks: HookRegistry;
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
}

/**
 * Maximum number of consecutive agent replies without a user message. Prevents agents from triggering each other
 * indefinitely.
 */
const MAX_REPLY_HOP_COUNT = 2;

function recordMentions(deps: MentionTrackerDependencies, task: Task, update: TaskUpdateEvent): void {
  const usableAgents = deps.agents.list().filter(({ file, health }) => file || health === "ready");
  const author = getUpdateAuthor(deps.tasks, task, update);
  const isForAssignedAgent = update.type === "message" && update.wakes;
  const mentionedAgents = findMentionedAgents(
    update.text,
    usableAgents.map(({ name }) => name),
  ).filter(
    (agent) =>
      agent !== author?.name &&
      !(isForAssignedAgent && agent === task.agent) &&
      !(author && listPendingMentions(task, agent).length > 0),
  );
  if (mentionedAgents.length > 0 && author && parseReplyOrigin(author.task).hop >= MAX_REPLY_HOP_COUNT) {
    const text = `${author.name} mentioned @${mentionedAgents.join(" and @")}, which wakes nobody: agents have answered each other ${MAX_REPLY_HOP_COUNT} times in a row. Mention them yourself to go on.`;
    deps.tasks.logEvent(task.id, { type: "notice", text });
    return;
  }
  updateMentions(
    deps.tasks,
    task.id,
    mentionedAgents.map((agent) => ({ agent, message: update.seq, state: "pending", by: null })),
    {},
  );
}

function postReply(deps: MentionTrackerDependencies, reply: Task): void {
  const { to } = parseReplyOrigin(reply);
  const unansweredMentions = (to ? deps.tasks.findIndexed(to) : null)?.mentions.filter(
    ({ by, state }) => by === reply.id && state === "seen",
  );
  const name = unansweredMentions?.[0]?.agent;
  if (!to || !name) return;
  const text = reply.summary ?? `My answer is in ${reply.id}.`;
  const task = deps.tasks.get(to);
  const isWithheld = !canReceiveMessage(deps, task, reply);
  deps.tasks.tryApplyCommand(
    to,
    { type: "post", text, ...(isWithheld && { withheld: isWithheld }) },
    { kind: "delegate", name, task: reply.id },
  );
  if (isWithheld && task.agent !== USER_ASSIGNEE && isOpenStatus(task.status)) {
    const noticeText = `${name} has less access than this task, so its agent is not given that reply. Send what you want done as a message.`;
    deps.tasks.logEvent(to, { type: "notice", text: noticeText });
  }
  updateMentions(deps.tasks, to, unansweredMentions, { state: "answered" });
}

function handleTaskEvent(
  deps: MentionTrackerDependencies,
  { id, before }: TaskChange,
  event: TaskEvent,
): void {
  const task = deps.tasks.findIndexed(id);
  // Mentions in experiment and planner tasks are ignored: an experiment replays old work, and a planner may start only
  // what its approval level covers.
  if (!task || !getTaskTraits(task).isWork) return;
  const runMentions = task.mentions.filter(({ agent, by }) => agent === before?.run?.agent && by === null);
  if (isUpdateEvent(event)) recordMentions(deps, task, event);
  else if (event.type === "heard") {
    const receivedMentions = runMentions.filter(
      ({ state, message }) => state === "pending" && event.notes.includes(message),
    );
    updateMentions(deps.tasks, id, receivedMentions, { state: "seen" });
  } else if (event.type === "run-ended" && (event.outcome === "delivered" || event.outcome === "planned")) {
    updateMentions(
      deps.tasks,
      id,
      runMentions.filter(({ state }) => state === "seen"),
      { state: "answered" },
    );
    postReply(deps, task);
  }
}

/** Subscribes to task changes to track mentions. Returns the unsubscribe function. */
export function trackMentions(deps: MentionTrackerDependencies): () => void {
  return deps.tasks.changes.subscribe((change) => {
    for (const event of change.events) {
      const isRelevant = isUpdateEvent(event)
        ? event.text.includes("@")
        : event.type === "heard" || event.type === "run-ended";
      if (isRelevant) deps.runtime.defer(() => handleTaskEvent(deps, change, event));
    }
  });
}
