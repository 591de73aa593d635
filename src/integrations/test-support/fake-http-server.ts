/** A local HTTP server that replaces an external service in tests. */
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import { type AddressInfo, connect, createServer as createTcpServer } from "node:net";
import { text } from "node:stream/consumers";

export interface RecordedRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
  /** Status code of the response to this request. */
  status: number;
}

export interface FakeResponse {
  status?: number;
  headers?: Record<string, string>;
  /** Response body. Any value other than a string is sent as JSON. */
  body?: unknown;
}

export class FakeHttpServer {
  url = "";
  readonly requests: RecordedRequest[] = [];
  /** Queue of responses that replace the normal response, one per request. */
  readonly injectedResponses: FakeResponse[] = [];
  /** If true, every connection is destroyed without a response. */
  isDown = false;
  protected readonly server = createServer(async (request, response) => {
    if (this.isDown) return void request.socket.destroy();
    const { method = "", headers } = request;
    const recordedRequest = {
      method,
      headers,
      url: new URL(request.url ?? "", this.url),
      body: await text(request),
      status: 0,
    };
    const {
      status = 200,
      headers: responseHeaders,
      body = "",
    } = this.injectedResponses.shift() ?? this.handleRequest(recordedRequest);
    this.requests.push({ ...recordedRequest, status });
    const isText = typeof body === "string";
    response.writeHead(status, {
      "content-type": isText ? "text/plain" : "application/json",
      ...responseHeaders,
    });
    response.end(isText ? body : JSON.stringify(body));
  });

  async start(): Promise<this> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  async close(): Promise<void> {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }

  protected handleRequest(_request: RecordedRequest): FakeResponse {
    return { body: "ok" };
  }
}

/**
 * Returns a URL on which nothing listens. The port is the local port of an open client socket, so no other server can
 * bind to it.
 */
export async function reserveUnreachableUrl(): Promise<string> {
  const server = createTcpServer((socket) => socket.unref());
  await once(server.unref().listen(0, "127.0.0.1"), "listening");
  const clientSocket = connect((server.address() as AddressInfo).port, "127.0.0.1");
  await once(clientSocket, "connect");
  return `http://127.0.0.1:${clientSocket.unref().localPort}`;
}
