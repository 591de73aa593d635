import { Readable, Writable } from "node:stream";
import { ndJsonStream } from "@agentclientprotocol/sdk/unstable";
import { enableProxyFromEnvironment } from "../integrations/proxy.ts";
import { createBuiltinAgent } from "./agent.ts";

async function runAgent(): Promise<void> {
  await enableProxyFromEnvironment(console.error);
  const { app, closeSessions } = createBuiltinAgent(process.env);
  const connection = app.connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
  process.once("SIGTERM", () => connection.close());
  await connection.closed;
  await closeSessions();
  process.exit();
}

void runAgent();
