import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { KeyedQueue } from "../../core/async/keyed-queue.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { getListenAddresses, LOOPBACK_ADDRESS, validateBindAddress } from "../../core/settings/addresses.ts";
import type { Settings } from "../../core/settings/settings.ts";
import { getErrorCode } from "../../storage/files/disk.ts";

const LISTEN_ERROR_MESSAGES: Record<string, string> = {
  EADDRINUSE: "is in use by another program",
  EACCES: "needs more rights",
};

/**
 * Listens on one port: always on loopback, and on other addresses according to `server.bind`. An invalid setting falls
 * back to loopback, so the user is never locked out.
 */
export class HttpListeners {
  /** The reason that `server.bind` is not in effect, or null. */
  problem: string | null = null;
  private port = 0;
  private isClosed = false;
  private readonly createServer: () => Server;
  private readonly servers = new Map<string, Server>();
  private readonly sockets = new Set<Socket>();
  private readonly updateQueue = new KeyedQueue();

  constructor(createServer: () => Server) {
    this.createServer = createServer;
  }

  /**
   * Listens on loopback and returns the URL. If `port` is unavailable and `allowFallbackPort` is true, any free port is
   * used.
   */
  async open(port: number, allowFallbackPort: boolean): Promise<string> {
    try {
      this.port = await this.listen(LOOPBACK_ADDRESS, port);
      return `http://${LOOPBACK_ADDRESS}:${this.port}`;
    } catch (error) {
      const cause = LISTEN_ERROR_MESSAGES[getErrorCode(error) ?? ""];
      if (!cause) throw error;
      if (allowFallbackPort) return this.open(0, false);
      throw new DomainError(
        "refused",
        `Port ${port} ${cause}. Choose another with --port N, or any free one with --port 0.`,
      );
    }
  }

  applySettings({ "server.bind": bind, "server.hosts": hosts }: Settings): Promise<void> {
    return this.updateQueue.add("", async () => {
      let problem = validateBindAddress(bind, hosts);
      try {
        await this.setListenAddresses(getListenAddresses(problem ? null : bind));
      } catch (error) {
        const code = getErrorCode(error) ?? "";
        const cause =
          code === "EADDRNOTAVAIL"
            ? "this machine has no such address"
            : `port ${this.port} ${LISTEN_ERROR_MESSAGES[code] ?? `failed (${getErrorMessage(error)})`}`;
        problem = `Cannot listen on ${bind}: ${cause}. Change server.bind; until then only this machine is served.`;
        await this.setListenAddresses([LOOPBACK_ADDRESS]);
      }
      this.problem = problem;
    });
  }

  /** Stops accepting connections. In-flight requests may complete. */
  close(): void {
    this.isClosed = true;
    for (const server of this.servers.values()) server.close();
  }

  destroyConnections(shouldDestroy = (_socket: Socket) => true): void {
    for (const socket of this.sockets) if (shouldDestroy(socket)) socket.destroy();
  }

  private async setListenAddresses(addresses: string[]): Promise<void> {
    if (this.isClosed) return;
    // Close obsolete listeners first, because the loopback and wildcard addresses cannot bind the same port.
    for (const [address, server] of this.servers) {
      if (addresses.includes(address)) continue;
      server.close();
      this.servers.delete(address);
      this.destroyConnections((socket) => !socket.localAddress?.endsWith(LOOPBACK_ADDRESS));
    }
    for (const address of addresses) if (!this.servers.has(address)) await this.listen(address, this.port);
  }

  private async listen(address: string, port: number): Promise<number> {
    const server = this.createServer().on("connection", (socket) => {
      this.sockets.add(socket.once("close", () => this.sockets.delete(socket)));
    });
    await once(server.listen(port, address), "listening");
    this.servers.set(address, server);
    return (server.address() as AddressInfo).port;
  }
}
