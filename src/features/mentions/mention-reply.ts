/** Creates the task in which an agent answers its mentions on another task. */

import type { AgentRegistry } from "../../agents/registry.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { isPlanning, type Task } from "../../core/task/task.ts";
import {
  getStricterPermission,
  isOpenStatus,
  type PermissionLevel,
  TASK_LIMITS,
} from "../../core/task/vocabulary.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { formatBlockquote } from "../../core/text/quote.ts";
import { getEffectivePermission, getMaxAgentPermission } from "../../engine/tasks/task-access.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { Store } from "../../storage/store.ts";
import { queueAutomationTask } from "../delegation/queue-task.ts";
import { logInheritedRestrictions } from "../delegation/task-creators.ts";
import {
  formatReplyOrigin,
  getUpdateAuthor,
  listPendingMentions,
  parseReplyOrigin,
  readTaskUpdates,
  type TaskUpdateEvent,
  updateMentions,
} from "./mentions.ts";

interface Dependencies {
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
}

const MAX_QUOTED_UPDATE_COUNT = 10;

/**
 * Returns the permission that a mention grants: the task's permission if the user wrote `update`, and at most the
 * author's permission if an agent did.
 */
function getMentionPermission(deps: Dependencies, task: Task, update: TaskUpdateEvent): PermissionLevel {
  const author = getUpdateAuthor(deps.tasks, task, update);
  // A token holder or a chat user may have less access than the task.
  if (!author) return update.actor.kind === "person" && update.actor.via ? "ask" : task.permission;
  return getStricterPermission(
    author.task ? getEffectivePermission(deps.store, author.task) : "ask",
    getMaxAgentPermission(deps.store, author.name),
  );
}

function buildReplyPrompt(
  deps: Dependencies,
  task: Task,
  updates: TaskUpdateEvent[],
  hasWork: boolean,
): string {
  return joinParagraphs(
    `You were mentioned on ${task.id}, "${task.title}". Answer that, and do no more than it asks. Your summary is posted there as your reply.`,
    ...updates
      .slice(-MAX_QUOTED_UPDATE_COUNT)
      .flatMap((update) => [
        `${getUpdateAuthor(deps.tasks, task, update)?.name ?? "The person"} wrote:`,
        formatBlockquote(update.text),
      ]),
    task.prompt && `The brief of ${task.id}, for context:\n\n${formatBlockquote(task.prompt)}`,
    task.summary && `What its agent reported:\n\n${formatBlockquote(task.summary)}`,
    hasWork && "Your folder holds its work so far.",
  );
}

export function queueMentionReply(deps: Dependencies, id: string, agent: string): Task {
  const task = deps.tasks.get(id);
  const mentions = listPendingMentions(task, agent);
  const [firstMention] = mentions;
  if (!firstMention) throw new DomainError("refused", `No mention of ${agent} is pending on ${id}.`);
  const updatesBySeq = readTaskUpdates(deps.store, id);
  const updates = mentions.flatMap(({ message }) => updatesBySeq.get(message) ?? []);
  const authors = updates.map((update) => getUpdateAuthor(deps.tasks, task, update));
  // An agent's mention is not recorded while another is pending, so at most one author is an agent.
  const agentAuthor = authors.find((author) => author !== null);
  const hop = 1 + Math.max(0, ...authors.map((author) => parseReplyOrigin(author?.task ?? null).hop));
  const levels = [
    getMaxAgentPermission(deps.store, agent),
    ...updates.map((update) => getMentionPermission(deps, task, update)),
  ];
  const base =
    isOpenStatus(task.status) && task.newBranch && task.saved?.stat.files
      ? task.workspace?.branch
      : undefined;
  const reply = queueAutomationTask(
    deps,
    {
      title: `Reply on ${id}: ${task.title}`.slice(0, TASK_LIMITS.titleLength).toWellFormed(),
      prompt: buildReplyPrompt(deps, task, updates, base !== undefined),
      project: task.project,
      agent,
      base,
      priority: task.priority,
      environment: agentAuthor?.task?.environment,
      permission: levels.reduce(getStricterPermission, task.permission),
      // An agent in plan mode must not be able to make another agent act on its behalf.
      mode: authors.some((author) => author?.task && isPlanning(author.task)) ? "plan" : "act",
    },
    { source: "heartbeat", origin: formatReplyOrigin(id, firstMention, hop) },
    agentAuthor ? { kind: "delegate", name: agentAuthor.name, task: agentAuthor.task?.id ?? id } : undefined,
  );
  updateMentions(deps.tasks, id, mentions, { state: "seen", by: reply.id });
  return logInheritedRestrictions(deps, reply);
}
