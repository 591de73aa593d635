/** Prints the progress of a long operation to stderr, with details if the server reports any. */
import type { ApiClient } from "../../contract/client.ts";
import type { OperationName } from "../../contract/index.ts";
import { sanitizeTerminalText } from "./invocation.ts";

const REDRAW_INTERVAL_MS = 1000;
const LOG_INTERVAL_MS = 2000;
const CLEAR_LINE_SEQUENCE = "\r\x1b[2K";

type ProgressSource = (
  client: ApiClient,
  input: Record<string, unknown>,
  signal: AbortSignal,
) => AsyncGenerator<string>;

const PROGRESS_SOURCES: Partial<Record<OperationName, ProgressSource>> = {
  async *"agent.install"(client, { name }, signal) {
    for await (const { change } of client.streamChanges(null, signal)) {
      const agent = change.type === "agents" ? change.items.find((item) => item.name === name) : undefined;
      if (agent?.health === "installing" && agent.detail) yield agent.detail;
    }
  },

  async *import(client, _, signal) {
    const { formatImportProgress } = await import("./transfer.ts");
    for await (const { change } of client.streamChanges(null, signal)) {
      if (change.type !== "stale" || !change.operations.includes("import.status")) continue;
      const progress = await client.call("import.status", {}, signal);
      if (progress.step !== "idle") yield formatImportProgress(progress);
    }
  },
};

/**
 * On a TTY, redraws one progress line. Otherwise logs each new step, and updates within a step at most every
 * `LOG_INTERVAL_MS`.
 */
export async function withProgress<Result>(
  client: ApiClient,
  name: OperationName,
  input: Record<string, unknown>,
  operation: () => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  const abortController = new AbortController();
  const startedAt = Date.now();
  let latestMessage = "";
  let loggedAt = 0;
  let isDrawn = false;

  function drawProgressLine(): void {
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    stderr.write(
      CLEAR_LINE_SEQUENCE +
        `${latestMessage || "Working"} (${seconds} s)`.slice(0, (stderr.columns || 80) - 1),
    );
    isDrawn = true;
  }

  async function followProgress(progressSource: ProgressSource): Promise<void> {
    for await (const text of progressSource(client, input, abortController.signal)) {
      if (abortController.signal.aborted) return;
      const isNewStep = text.split(":")[0] !== latestMessage.split(":")[0];
      latestMessage = sanitizeTerminalText(text);
      if (stderr.isTTY) drawProgressLine();
      else if (isNewStep || Date.now() - loggedAt > LOG_INTERVAL_MS) {
        stderr.write(`${latestMessage}\n`);
        loggedAt = Date.now();
      }
    }
  }

  const progressSource = PROGRESS_SOURCES[name];
  if (progressSource) followProgress(progressSource).catch(() => {});
  const timer = stderr.isTTY ? setInterval(drawProgressLine, REDRAW_INTERVAL_MS) : undefined;
  try {
    return await operation();
  } finally {
    abortController.abort();
    clearInterval(timer);
    if (isDrawn) stderr.write(CLEAR_LINE_SEQUENCE);
  }
}
