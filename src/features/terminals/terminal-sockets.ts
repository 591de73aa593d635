/**
 * Serves terminal WebSockets. Browsers cannot set an `Authorization` header on a WebSocket, so a one-time ticket is
 * used instead.
 */

import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import type { WebSocket } from "ws";
import { z } from "zod";
import { API_PREFIX } from "../../contract/client.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { Pty } from "../../runner/terminal.ts";
import { generateToken } from "../../storage/credentials/secrets.ts";
import { parseJsonLine } from "../../storage/files/json-lines.ts";
import type { ShellSession } from "./shell-session.ts";

const TICKET_TTL_MS = 30_000;
/**
 * A client with more buffered output than this is disconnected. The client then reconnects and receives the latest
 * output.
 */
const MAX_BUFFERED_BYTES = 8_000_000;

const dimensionSchema = z.number().int().min(1).max(2000);
const messageSchema = z.union([
  z.object({ input: z.string() }),
  z.object({ columns: dimensionSchema, rows: dimensionSchema }),
]);

export class TerminalSockets {
  /** Shells keyed by the URL path of their ticket. */
  private readonly tickets = new Map<string, ShellSession>();
  private readonly sockets = new Set<WebSocket>();

  /** Returns a single-use URL path for opening a WebSocket to `shell`, valid for `TICKET_TTL_MS`. */
  issueTicket(shell: ShellSession): string {
    const path = `${API_PREFIX}/terminal?ticket=${generateToken()}`;
    this.tickets.set(path, shell);
    setTimeout(() => this.tickets.delete(path), TICKET_TTL_MS).unref();
    return path;
  }

  /** Upgrades `request` to a WebSocket, or rejects if its ticket is invalid. The caller must check the origin. */
  async handleUpgrade(request: IncomingMessage, stream: Duplex, head: Buffer): Promise<void> {
    const shell = this.tickets.get(request.url ?? "");
    this.tickets.delete(request.url ?? "");
    if (!shell) throw new DomainError("unauthorized", "The ticket is missing, used or lapsed.");
    const [{ WebSocketServer }, pty] = await Promise.all([import("ws"), shell.pty]);
    const server = new WebSocketServer({ noServer: true, maxPayload: 2_000_000 });
    server.handleUpgrade(request, stream, head, (socket) => this.attachSocket(socket, shell, pty));
  }

  /** Invalidates all tickets and terminates all terminal sockets. Browsers that are still signed in reconnect. */
  closeAll(): void {
    this.tickets.clear();
    for (const socket of this.sockets) socket.terminate();
  }

  private attachSocket(socket: WebSocket, shell: ShellSession, pty: Pty): void {
    const unsubscribe = shell.attachViewer({
      write: (text) => (socket.bufferedAmount > MAX_BUFFERED_BYTES ? socket.terminate() : socket.send(text)),
      close: () => socket.close(1000),
    });
    this.sockets.add(socket);
    socket.on("close", () => this.sockets.delete(socket));
    socket.on("close", unsubscribe).on("error", () => {});
    socket.on("message", (data) => {
      const message = messageSchema.safeParse(parseJsonLine(String(data))).data;
      if (message && "input" in message) pty.write(message.input);
      else if (message) pty.resize(message.columns, message.rows);
    });
  }
}
