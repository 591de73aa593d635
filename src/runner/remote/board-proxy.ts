/**
 * A loopback HTTP endpoint on a worker through which its agents call the board tools. Each call is forwarded over its
 * run's channel.
 */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { HostedRun } from "./hosted-run.ts";

export async function startBoardProxy(findRunByToken: (token: string) => HostedRun | undefined) {
  async function forwardRequest(request: Request): Promise<Response> {
    const run = findRunByToken(request.headers.get("authorization")?.replace(/^Bearer +/i, "") ?? "");
    if (!run) return new Response("The token is missing or no longer valid.", { status: 401 });
    // The board sends no server-initiated messages, so a GET stream is not supported.
    if (request.method !== "POST") return new Response(null, { status: 405 });
    const { status, type, body } = await run.callBoard({
      headers: Object.fromEntries(request.headers),
      body: await request.text(),
    });
    return new Response(body || null, { status, headers: type ? { "content-type": type } : {} });
  }
  const server = createServer(getRequestListener(forwardRequest)).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
}
