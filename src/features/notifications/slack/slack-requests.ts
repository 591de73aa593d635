/** Handles requests from Slack users. Each request executes the same operations as the board. */

import type { AgentRegistry } from "../../../agents/registry.ts";
import type { ApiClient } from "../../../contract/client.ts";
import { DomainError } from "../../../core/errors/domain-error.ts";
import { getTaskUrl } from "../../../engine/runtime/board-url.ts";
import type { Runtime } from "../../../engine/runtime/runtime.ts";
import { buildTaskFields } from "../../../engine/tasks/task-input.ts";
import type { TaskService } from "../../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../../engine/views/view-builder.ts";
import { decodeSlackText, type SlackMessageContent } from "../../../integrations/slack/messages.ts";
import type { SlackEvent } from "../../../integrations/slack/slack-event.ts";
import type { Store } from "../../../storage/store.ts";
import { findOpenAsk } from "../notification-content.ts";
import { findFullAccessError, isVerdictText, parseAskReply } from "./ask-replies.ts";
import type { SlackConfig } from "./slack-config.ts";
import type { SlackThreadEntry, SlackThreadStore } from "./slack-thread-store.ts";

export interface SlackRequestDependencies {
  runtime: Runtime;
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
  views: ViewBuilder;
}

interface SlackRequestContext {
  deps: SlackRequestDependencies;
  config: SlackConfig;
  threads: SlackThreadStore;
  call: ApiClient["call"];
}

const HELP_MESSAGE =
  "Tell me what to do, and I start a task. Begin with “PROJECT:” to choose the project, or with “backlog:” to leave it unstarted.";

const isAddressedToBot = ({ config }: SlackRequestContext, { isDirect, text }: SlackEvent) =>
  isDirect || text.includes(`<@${config.bot}`);

/**
 * Lists the open asks posted in the thread before the incoming message, since a reply can answer only an earlier ask.
 */
function listPrecedingAsks(
  { deps, threads }: SlackRequestContext,
  { channel, thread, ts }: SlackEvent,
): SlackThreadEntry[] {
  return threads
    .listThreadEntries(channel, thread)
    .filter((entry) => entry.ask && entry.ts < ts && findOpenAsk(deps.tasks, entry.ask));
}

/**
 * Returns true for a click, a message addressed to the bot, or a thread reply to an open ask. The app receives every
 * message in its channels.
 */
export function shouldHandleSlackEvent(context: SlackRequestContext, incoming: SlackEvent): boolean {
  if (incoming.click || isAddressedToBot(context, incoming)) return true;
  return incoming.thread !== incoming.ts && listPrecedingAsks(context, incoming).length > 0;
}

async function answerAsk(
  { deps, call }: SlackRequestContext,
  id: string,
  input: { value: string } | { text: string },
): Promise<void> {
  const match = findOpenAsk(deps.tasks, id);
  if (!match) throw new DomainError("not_found", "That has been settled already.");
  const { task, ask } = match;
  const reply = parseAskReply(deps.store, task, ask, input);
  if (reply.verb === "accept") await call("task.accept", { id: task.id });
  else if (reply.verb === "return") await call("task.return", { id: task.id, text: reply.text });
  else await call("ask.answer", { id, text: reply.text, note: reply.note });
}

async function sendTaskMessage(
  { deps, call }: SlackRequestContext,
  id: string,
  text: string,
): Promise<SlackMessageContent> {
  const task = deps.tasks.get(id);
  const error = findFullAccessError(deps.store, task);
  if (error) throw error;
  // A message to the task would answer its open ask without the user having seen the ask.
  if (task.asks.length > 0) {
    throw new DomainError(
      "refused",
      `${id} has a newer ask. Answer that in its own thread, or on the board.`,
    );
  }
  await call("task.say", { id, text });
  return { title: `Passed on to the agent of ${id}.` };
}

async function createTask(
  { deps, config, threads, call }: SlackRequestContext,
  incoming: SlackEvent,
  text: string,
): Promise<SlackMessageContent> {
  const input = {
    prompt: text,
    start: true,
    project: config.project ?? undefined,
    permission: config.permission,
  };
  for (const [prefix, keyword = ""] of text.matchAll(/([^\s:]+):\s+/gy)) {
    const project = deps.views
      .listProjectViews()
      .find(({ name }) => name.toLowerCase() === keyword.toLowerCase());
    if (project) input.project = project.name;
    else if (keyword.toLowerCase() === "backlog") input.start = false;
    else break;
    input.prompt = input.prompt.slice(prefix.length);
  }
  // Checks are rejected because the server runs a check without confirmation.
  if (buildTaskFields(deps, input, "slack").criteria.some(({ check }) => check)) {
    throw new DomainError(
      "forbidden",
      "A check cannot be set from Slack. Leave it out, and add it on the board.",
    );
  }
  const task = await call("task.add", input);
  threads.saveEntry({ ...incoming, task: task.id });
  const title = `${task.id} ${input.start ? "is started" : "is in the backlog"}: ${task.title}`;
  return { title, link: getTaskUrl(deps, task.id), hint: "What it asks will appear in this thread." };
}

/**
 * Throws if `text` looks like the answer to an ask. Users often reply outside the thread, especially in direct
 * messages, and such a reply must not create a task.
 */
function assertNotAskAnswer(
  { deps, threads }: SlackRequestContext,
  { channel }: SlackEvent,
  text: string,
): void {
  const matchesOption = (option: string) => option.toLowerCase() === text.toLowerCase();
  const isOpenAskOption = threads
    .listChannelAskIds(channel)
    .some((id) => findOpenAsk(deps.tasks, id)?.ask.options?.some(matchesOption));
  if (!isOpenAskOption && !isVerdictText(text)) return;
  throw new DomainError(
    "invalid",
    "That reads like an answer, so no task was made of it. Press the ask's button, or reply in its thread.",
  );
}

/**
 * Returns the reply to post in the thread, or null for no reply. A thrown `DomainError` is shown only to the author of
 * the request.
 */
export async function handleSlackRequest(
  context: SlackRequestContext,
  incoming: SlackEvent,
): Promise<SlackMessageContent | null> {
  const { config, threads } = context;
  const { user, channel, thread, click } = incoming;
  if (!config.users.includes(user)) {
    throw new DomainError(
      "forbidden",
      `Only listed people may use this app. Its owner can add your member ID, ${user}.`,
    );
  }
  if (click) {
    await answerAsk(context, threads.findEntry(channel, click.message)?.ask ?? "", click);
    return null;
  }
  const text = decodeSlackText(incoming.text, config.bot);
  if (!text || /^help\W?$/i.test(text)) throw new DomainError("invalid", HELP_MESSAGE);
  const [firstAskEntry, secondAskEntry] = listPrecedingAsks(context, incoming);
  if (secondAskEntry)
    throw new DomainError(
      "invalid",
      "Several asks are open in this thread. Use their buttons, or the board.",
    );
  if (firstAskEntry?.ask) {
    await answerAsk(context, firstAskEntry.ask, { text });
    return null;
  }
  const task = threads.listThreadEntries(channel, thread).at(-1)?.task;
  if (task) return sendTaskMessage(context, task, text);
  assertNotAskAnswer(context, incoming, text);
  return createTask(context, incoming, text);
}
