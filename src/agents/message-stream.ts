/** Reads and writes ACP messages as newline-delimited JSON. */
import type { Readable, Writable } from "node:stream";
import type { AnyMessage, Stream } from "@agentclientprotocol/sdk/unstable";

const MAX_LINE_LENGTH = 64_000_000;

function parseMessage(line: string): AnyMessage | null {
  try {
    return line.trimStart().startsWith("{") ? JSON.parse(line) : null;
  } catch {
    return null;
  }
}

async function* readMessages(
  output: Readable,
  onFirstText: (text: string) => void,
): AsyncGenerator<AnyMessage> {
  let partialLine: string | null = null;
  for await (const text of output.setEncoding("utf8") as AsyncIterable<string>) {
    if (partialLine === null) onFirstText(text);
    const [firstLine = "", ...remainingLines] = text.split("\n");
    const lines: string[] = [(partialLine ?? "") + firstLine, ...remainingLines];
    partialLine = lines.pop() ?? "";
    if (partialLine.length > MAX_LINE_LENGTH) throw new Error("It sent a message of over 64 MB.");
    yield* lines.flatMap((line) => parseMessage(line) ?? []);
  }
}

/**
 * Creates an ACP stream with backpressure. The SDK's reader buffers agent output without limit; this reader pulls from
 * `output` only as fast as messages are handled.
 */
export function createMessageStream(
  input: Writable,
  output: Readable,
  onFirstText: (text: string) => void,
): Stream {
  return {
    readable: ReadableStream.from(readMessages(output, onFirstText)),
    writable: new WritableStream({
      write(message) {
        input.write(`${JSON.stringify(message)}\n`);
      },
    }),
  };
}
