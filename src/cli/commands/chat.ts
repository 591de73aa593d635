/** A task's chat in the terminal: `task log` prints the chat, and `task chat` also sends messages. */

import { createInterface } from "node:readline";
import type { ApiClient } from "../../contract/client.ts";
import type { OperationInput } from "../../contract/index.ts";
import type { Card } from "../../contract/views/tasks.ts";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import type { ChatEntry } from "../../core/history/transcript.ts";
import type { Ask } from "../../core/task/task-schemas.ts";
import { isIdleStatus } from "../../core/task/vocabulary.ts";
import { ChatPrinter } from "../output/chat-printer.ts";
import {
  type CliInvocation,
  printResult,
  sanitizeTerminalText,
  writeTerminalText,
} from "../output/invocation.ts";
import { formatAsk } from "../output/tasks.ts";

export async function printTaskLog(
  invocation: CliInvocation,
  client: ApiClient,
  input: OperationInput<"task.log">,
): Promise<void> {
  const page = await client.call("task.log", input);
  const printer = new ChatPrinter();
  const paginationHint = page.next ? `(For what came earlier, pass --before ${page.next})\n` : "";
  printResult(
    invocation,
    page,
    () =>
      paginationHint +
      page.items
        .map((entry) => printer.formatEntry(entry))
        .join("")
        .trimEnd(),
  );
}

interface FollowOptions {
  /** The destination of formatted chat text. If null, each entry is written to stdout as one line of JSON. */
  stream: NodeJS.WriteStream | null;
  /**
   * Called with each new state of the task, after the preceding chat entries are printed. Returns true to stop
   * following.
   */
  shouldStop(task: Card): boolean;
  /** Returns the text to print for `ask`, or null to skip it. */
  formatPendingAsk?(ask: Ask): string | null;
  signal?: AbortSignal;
}

/** Prints the latest chat entries and streams new ones, until `shouldStop` returns true or the task is deleted. */
export async function followTaskChat(
  client: ApiClient,
  input: OperationInput<"task.log">,
  { stream, shouldStop, formatPendingAsk = formatAsk, signal }: FollowOptions,
) {
  const printer = new ChatPrinter();
  const printedKeys = new Set<string>();
  const printEntries = (entries: ChatEntry[]) => {
    for (const entry of entries.filter(({ key }) => !printedKeys.has(key))) {
      printedKeys.add(entry.key);
      if (stream) writeTerminalText(stream, printer.formatEntry(entry));
      else process.stdout.write(`${JSON.stringify(entry)}\n`);
    }
  };
  let task: Card = await client.call("task.show", { id: input.id });
  let hasTaskChanged = false;
  // The change stream opens before the log is read, so that no entry is missed.
  for await (const { change } of client.streamChanges(null, signal)) {
    if (change.type === "connected") {
      task = await client.call("task.show", { id: task.id });
      printEntries((await client.call("task.log", input)).items);
      hasTaskChanged = true;
    }
    if (change.type === "task-removed" && change.id === task.id) return;
    if (change.type === "task" && change.task.id === task.id && change.task.seq > task.seq) {
      task = change.task;
      hasTaskChanged = true;
    }
    if (change.type === "chat" && change.id === task.id) printEntries(change.entries);
    // A task change arrives before its chat entries.
    if (!hasTaskChanged || change.type === "task" || change.type === "timeline") continue;
    hasTaskChanged = false;
    if (stream && task.asks.some(({ id }) => !printedKeys.has(id))) {
      // A card's asks are truncated, and the user must see the full text of a permission request.
      const { asks } = await client.call("task.show", { id: task.id });
      for (const ask of asks.filter(
        ({ id }) => !printedKeys.has(id) && task.asks.some((openAsk) => openAsk.id === id),
      )) {
        printedKeys.add(ask.id);
        const askText = formatPendingAsk(ask);
        if (askText) writeTerminalText(stream, `${printer.endMessage()}\n${askText}\n`);
      }
    }
    if (shouldStop(task)) return;
  }
  throw new Error("The server stopped. `missionctl task log ID --follow` starts it again, and goes on.");
}

const getChatStream = ({ json }: CliInvocation) => (json ? null : process.stdout);

export function followTaskLog(
  invocation: CliInvocation,
  client: ApiClient,
  input: OperationInput<"task.log">,
): Promise<void> {
  return followTaskChat(client, input, {
    stream: getChatStream(invocation),
    shouldStop: ({ status }) => isIdleStatus(status),
  });
}

/** "allow" followed by more text may start a sentence, and must not be treated as approval. */
const VERDICT_PATTERN = /^(?:(allow|y|yes)|(?:n|no)|deny\b[\s:,.]*(.*))$/i;

/** Sends `line` as a verdict if an ask awaits one and `line` matches `VERDICT_PATTERN`, or else as a message. */
export async function sendChatReply(client: ApiClient, id: string, line: string): Promise<void> {
  const { asks } = await client.call("task.show", { id });
  const [verdict, isAllowed, note] = VERDICT_PATTERN.exec(line) ?? [];
  const hasOpenQuestion = asks.some(({ kind, link }) => kind === "question" && !link);
  const pendingAsk = asks.find(({ kind, link }) => ["permission", "budget", "plan"].includes(kind) || link);
  // If a question is also open, "yes" may be the answer to that question.
  if (pendingAsk && verdict && (!hasOpenQuestion || /^(?:allow|deny)/i.test(verdict)))
    await client.call("ask.answer", {
      id: pendingAsk.id,
      text: isAllowed ? "allow" : "deny",
      note: note || undefined,
    });
  else if (pendingAsk?.link) await client.call("ask.answer", { id: pendingAsk.id, text: line });
  else await client.call("task.say", { id, text: line });
}

export async function runInteractiveChat(
  invocation: CliInvocation,
  client: ApiClient,
  id: string,
): Promise<void> {
  const task = await client.call("task.show", { id });
  console.error(
    sanitizeTerminalText(
      `${task.id}  ${task.title}\nType a message, or allow or deny for a permission. Ctrl-D leaves; the task goes on.\n`,
    ),
  );
  const abortController = new AbortController();
  const terminal = createInterface({ input: process.stdin });
  const followPromise = followTaskChat(
    client,
    { id },
    { stream: getChatStream(invocation), shouldStop: () => false, signal: abortController.signal },
  ).finally(() => terminal.close());
  followPromise.catch(() => {});
  for await (const line of terminal) {
    if (line.trim())
      await sendChatReply(client, id, line.trim()).catch((error) =>
        console.error(sanitizeTerminalText(getErrorMessage(error))),
      );
  }
  const hasEnded = await Promise.race([followPromise.then(() => true), Promise.resolve(false)]);
  if (!hasEnded) abortController.abort();
}
