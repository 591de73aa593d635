/** A real HTTP proxy on loopback. Sends every request to one local server, so that no host name is ever resolved. */
import { once } from "node:events";
import { request as createRequest, createServer, type IncomingMessage } from "node:http";
import { type AddressInfo, connect } from "node:net";
import type { Duplex } from "node:stream";

export async function startTestProxy(upstreamUrl: string) {
  const upstream = { host: "127.0.0.1", port: Number(new URL(upstreamUrl).port) };
  /** The `Host` header of each forwarded request and each tunnel. */
  const hosts: string[] = [];
  const authorizations: (string | undefined)[] = [];
  const tunnelSockets = new Set<Duplex>();
  function recordRequest({ headers }: IncomingMessage): void {
    hosts.push(headers.host ?? "");
    authorizations.push(headers["proxy-authorization"]);
  }
  const server = createServer((request, response) => {
    const { method, headers } = request;
    const { pathname, search } = new URL(request.url ?? "");
    recordRequest(request);
    const upstreamRequest = createRequest(
      { ...upstream, method, headers, path: pathname + search },
      (reply) => reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    request.pipe(upstreamRequest.on("error", () => response.destroy()));
  });
  function openTunnel(request: IncomingMessage, clientSocket: Duplex): Duplex {
    recordRequest(request);
    const upstreamSocket = connect(upstream);
    for (const socket of [clientSocket, upstreamSocket]) tunnelSockets.add(socket.on("error", () => {}));
    clientSocket.pipe(upstreamSocket).pipe(clientSocket);
    return upstreamSocket;
  }
  server.on("connect", (request, clientSocket) => {
    openTunnel(request, clientSocket);
    clientSocket.write("HTTP/1.1 200 Connection Established\r\n\r\n");
  });
  server.on("upgrade", (request, clientSocket) => {
    const headerLines = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    const path = new URL(request.url ?? "").pathname;
    openTunnel(request, clientSocket).write(`GET ${path} HTTP/1.1\r\n${headerLines.join("")}\r\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    hosts,
    authorizations,
    close() {
      for (const socket of tunnelSockets) socket.destroy();
      server.close().closeAllConnections();
    },
  };
}
