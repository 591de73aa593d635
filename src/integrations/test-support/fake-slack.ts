/** A fake of the parts of Slack's Web API and Socket Mode that Mission Control uses. */
import { EventEmitter, once } from "node:events";
import { type WebSocket, WebSocketServer } from "ws";
import { FakeHttpServer, type FakeResponse, type RecordedRequest } from "./fake-http-server.ts";

export class FakeSlackServer extends FakeHttpServer {
  readonly tokens = { appToken: "xapp-made-up", botToken: "xoxb-made-up" };
  /** The successful `chat.*` calls, with their arguments. */
  readonly calls: (Record<string, string> & { method: string; ts: string })[] = [];
  connectionCount = 0;
  private socket: WebSocket | null = null;
  private sequenceNumber = 0;
  private readonly acknowledgements = new EventEmitter();
  private readonly socketServer = new WebSocketServer({ server: this.server }).on("connection", (socket) => {
    this.socket = socket;
    this.connectionCount++;
    socket.on("message", (data) => this.acknowledgements.emit(JSON.parse(String(data)).envelope_id));
    socket.on("error", () => {}).send(JSON.stringify({ type: "hello", num_connections: 1 }));
  });

  generateTimestamp(): string {
    return `1900000000.${String(++this.sequenceNumber).padStart(6, "0")}`;
  }

  /** Sends `payload` over the socket and resolves when the app acknowledges the envelope. */
  async deliverEvent(type: "events_api" | "interactive", payload: object): Promise<void> {
    const id = `envelope-${++this.sequenceNumber}`;
    this.socket?.send(JSON.stringify({ envelope_id: id, type, payload }));
    await once(this.acknowledgements, id);
  }

  /** Requests that the client reconnect, as Slack does every few hours. */
  requestReconnect(): void {
    this.socket?.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
  }

  override close(): Promise<void> {
    for (const socket of this.socketServer.clients) socket.terminate();
    return super.close();
  }

  protected override handleRequest({ url, headers, body }: RecordedRequest): FakeResponse {
    const method = url.pathname.split("/").at(-1) ?? "";
    const opensSocket = method === "apps.connections.open";
    if (headers.authorization !== `Bearer ${this.tokens[opensSocket ? "appToken" : "botToken"]}`) {
      return { body: { ok: false, error: "invalid_auth" } };
    }
    if (opensSocket) return { body: { ok: true, url: this.url.replace("http", "ws") } };
    if (method === "auth.test") return { body: { ok: true, user_id: "UBOT", team: "Acme" } };
    const parameters = Object.fromEntries(new URLSearchParams(body));
    // A message to a member ID (`U…`) is posted in a direct message channel (`D…`).
    const channel = parameters.channel?.replace(/^U/, "D") ?? "";
    const ts = parameters.ts ?? this.generateTimestamp();
    this.calls.push({ ...parameters, method, channel, ts });
    return { body: { ok: true, channel, ts } };
  }
}
