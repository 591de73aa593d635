import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { type FixtureResponse, LLMock } from "@copilotkit/aimock";
import { serve } from "@hono/node-server";

/** A reply that aimock renders in the provider's format, or a function that returns a raw HTTP response. */
type MockModelStep = FixtureResponse | (() => Response);

export function createToolCallReply(name: string, input: unknown) {
  return { toolCalls: [{ name, arguments: JSON.stringify(input) }] };
}

export async function startHttpServer(handle: (request: Request) => Response | Promise<Response>) {
  const server = serve({
    fetch: handle,
    hostname: "127.0.0.1",
    port: 0,
    overrideGlobalObjects: false,
  }) as Server;
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/**
 * Starts a scripted model server. A proxy in front of aimock records the requests, since aimock's journal omits
 * attachments.
 */
export async function startMockModel() {
  const requests: { headers: Headers; body: string }[] = [];
  let steps: MockModelStep[] = [];
  let reply: FixtureResponse;

  const mock = new LLMock({ host: "127.0.0.1", port: 0, journalMaxEntries: 1 });
  mock.on({ predicate: () => true }, () => reply);
  await mock.start();

  const recordingProxy = await startHttpServer(async (request) => {
    const body = await request.text();
    requests.push({ headers: request.headers, body });
    const step = steps.shift() ?? { content: "Done." };
    if (typeof step === "function") return step();
    reply = step;
    const { pathname, search } = new URL(request.url);
    return fetch(mock.url + pathname + search, { method: "POST", body });
  });

  return {
    url: recordingProxy.url,
    requests,
    stopListening: recordingProxy.stop,
    lastBody: () => requests.at(-1)?.body ?? "",
    /** Sets the next replies, in order, and clears `requests`. Later requests get the reply "Done." */
    script(...nextSteps: MockModelStep[]) {
      steps = nextSteps;
      requests.length = 0;
    },
    async stop() {
      recordingProxy.stop();
      await mock.stop();
    },
  };
}
