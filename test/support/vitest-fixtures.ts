import { expect, onTestFinished } from "vitest";
import { TestServer, type TestServerOptions } from "./test-server.ts";
import { NatsServer, WorkerProcess } from "./workers.ts";

/** Creates a server without starting it, and closes it after the test. */
export function createTestServer(options?: TestServerOptions): TestServer {
  const board = new TestServer(options);
  onTestFinished(() => board.close());
  return board;
}

/** Creates and starts a server. The test fails if the server writes to stderr. */
export function startTestServer(options?: TestServerOptions): Promise<TestServer> {
  onTestFinished(() => expect(board.log).toBe(""));
  const board = createTestServer(options);
  return board.start();
}

export function startNatsServer(options?: Parameters<NatsServer["start"]>[0]): Promise<NatsServer> {
  const nats = new NatsServer();
  onTestFinished(() => nats.close());
  return nats.start(options);
}

export async function startWorkerProcess(
  url: string,
  name: string,
  ...flags: string[]
): Promise<WorkerProcess> {
  const worker = new WorkerProcess();
  onTestFinished(() => worker.close());
  await worker.start(["--nats", url, "--name", name, ...flags]).waitForLog(/Ready as/);
  return worker;
}
