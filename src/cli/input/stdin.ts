import { once } from "node:events";
import { fstatSync } from "node:fs";
import { buffer } from "node:stream/consumers";

const SOCKET_IDLE_TIMEOUT_MS = 1000;

export function readStdinBytes(): Promise<Buffer> {
  return buffer(process.stdin);
}

export async function readStdinText(): Promise<string> {
  return new TextDecoder().decode(await readStdinBytes()).replace(/\r?\n$/, "");
}

/** Returns the text piped to stdin without an explicit `-` argument, or an empty string if there is none. */
export async function readPipedText(): Promise<string> {
  if (process.stdin.isTTY) return "";
  // A parent program provides stdin as a socket, and may neither write to it nor close it. A shell provides a pipe.
  if (fstatSync(0).isSocket()) {
    try {
      await once(process.stdin, "readable", { signal: AbortSignal.timeout(SOCKET_IDLE_TIMEOUT_MS) });
    } catch {
      process.stdin.destroy();
      return "";
    }
  }
  return readStdinText();
}
