/**
 * The stub agent that every product starts. The stub only signals that it was spawned, so all products are timed
 * identically.
 */
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";

/** The signal is a TCP connection, because a sandboxed agent cannot write files outside its workspace. */
const listener = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
await once(listener, "listening");
const { port } = listener.address() as AddressInfo;

export function writeStubAgent(path: string): string {
  writeFileSync(path, `#!/bin/bash\n: > /dev/tcp/127.0.0.1/${port}\nexec sleep 3600\n`, { mode: 0o755 });
  return path;
}

export const waitForAgentSpawn = () => once(listener, "connection");
