/** `missionctl run`: runs one task in the foreground, from start to delivery. */
import { createInterface, type Interface } from "node:readline";
import type { ApiClient } from "../../contract/client.ts";
import type { Card, TaskView } from "../../contract/views/tasks.ts";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import { describeDiffStat, describeUsage, VERDICT_LABELS } from "../../core/history/describe-event.ts";
import type { Ask } from "../../core/task/task-schemas.ts";
import { isIdleStatus } from "../../core/task/vocabulary.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { colourText } from "../output/colour.ts";
import { type CliInvocation, printResult, writeTerminalText } from "../output/invocation.ts";
import { formatAsk, formatTaskRemarks, formatTaskSummary } from "../output/tasks.ts";
import { callOperation } from "./call-operation.ts";
import { followTaskChat, sendChatReply } from "./chat.ts";

const EXIT_CODES = { delivered: 0, failed: 1, needsYou: 3, interrupted: 130 };

const isAnswerable = ({ kind }: Ask) => kind !== "review" && kind !== "failure";

function getAnswerPrompt({ kind }: Ask): string {
  if (kind === "question") return "Your answer: ";
  return kind === "plan" ? "allow, deny, or what to change: " : "allow or deny: ";
}

function getExitCode({ status, verdict, asks }: TaskView): number {
  if (asks.some(isAnswerable)) return EXIT_CODES.needsYou;
  const isDelivered =
    status === "done" || (status === "review" && verdict !== "failed" && verdict !== "error");
  return isDelivered ? EXIT_CODES.delivered : EXIT_CODES.failed;
}

function formatOutcome(task: TaskView): string {
  const statistics = [
    task.stat && describeDiffStat(task.stat),
    task.verdict && VERDICT_LABELS[task.verdict],
    task.usage && describeUsage(task.usage),
  ];
  return `\n${joinParagraphs(formatTaskSummary(task), statistics.filter(Boolean).join("; "))}`;
}

/** Reads a line from stdin only while an ask is pending, so that piped input supplies one answer per ask. */
class AnswerReader {
  private readonly client: ApiClient;
  private readonly onInputEnd: () => void;
  private terminal: Interface | undefined;
  private lines: AsyncIterator<string> | undefined;
  private pendingAsk: Ask | undefined;
  private isReading = false;

  constructor(client: ApiClient, onInputEnd: () => void) {
    this.client = client;
    this.onInputEnd = onInputEnd;
  }

  handleTaskUpdate({ asks }: Card): void {
    const previousAsk = this.pendingAsk;
    this.pendingAsk = asks.find(isAnswerable);
    if (this.pendingAsk && this.pendingAsk.id !== previousAsk?.id) this.printPrompt(this.pendingAsk);
  }

  close(): void {
    this.terminal?.close();
  }

  private printPrompt(ask: Ask): void {
    writeTerminalText(process.stderr, colourText("amber", getAnswerPrompt(ask)));
    if (!this.isReading) this.readAnswer(ask.task).catch(this.onInputEnd);
  }

  private async readAnswer(id: string): Promise<void> {
    this.isReading = true;
    if (!this.lines && !process.stdin.readableEnded) {
      this.terminal = createInterface({ input: process.stdin });
      this.lines = this.terminal[Symbol.asyncIterator]();
    }
    const { value: line } = (await this.lines?.next()) ?? {};
    this.isReading = false;
    if (!process.stdin.isTTY || line === undefined) writeTerminalText(process.stderr, `${line ?? ""}\n`);
    if (line === undefined) return this.pendingAsk && this.onInputEnd();
    const answeredAsk = this.pendingAsk;
    if (line.trim())
      await sendChatReply(this.client, id, line.trim()).catch((error) =>
        writeTerminalText(process.stderr, `${getErrorMessage(error)}\n`),
      );
    const { asks } = await this.client.call("task.show", { id });
    if (answeredAsk && asks.some((ask) => ask.id === answeredAsk.id)) this.printPrompt(answeredAsk);
  }
}

export async function runTask(invocation: CliInvocation, input: Record<string, unknown>): Promise<void> {
  const { client, output: startedTask } = await callOperation(invocation, "task.add", {
    ...input,
    start: true,
  });
  const { id } = startedTask;
  const abortController = new AbortController();
  let isInterrupted = false;
  process.on("SIGINT", () => {
    isInterrupted = true;
    abortController.abort();
  });
  const queueNotice =
    startedTask.status === "queued" &&
    formatTaskRemarks(startedTask) &&
    ` It is ${startedTask.state}: ${formatTaskRemarks(startedTask)}.`;
  writeTerminalText(
    process.stderr,
    `Started ${id} in ${startedTask.project} with ${startedTask.agent}. Ctrl-C stops it.${queueNotice || ""}\n`,
  );

  const answerReader = new AnswerReader(client, () => abortController.abort());
  await followTaskChat(
    client,
    { id },
    {
      stream: invocation.json ? process.stderr : process.stdout,
      signal: abortController.signal,
      formatPendingAsk: (ask) => (isAnswerable(ask) ? formatAsk(ask, "") : null),
      shouldStop(task) {
        answerReader.handleTaskUpdate(task);
        return isIdleStatus(task.status) && !task.asks.some(isAnswerable);
      },
    },
  )
    .catch((error) => abortController.signal.aborted || Promise.reject(error))
    .finally(() => answerReader.close());

  // Ignore the error: the task may have just been delivered, leaving no run to stop.
  if (isInterrupted) await client.call("task.stop", { id }).catch(() => {});
  const task = await client.call("task.show", { id });
  printResult(invocation, task, () => formatOutcome(task));
  process.exitCode = isInterrupted ? EXIT_CODES.interrupted : getExitCode(task);
}
