import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";

export async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Probes both the IPv4 and IPv6 loopback addresses, because a dev server bound to `localhost` may use either. */
export async function isPortListening(port: number): Promise<boolean> {
  const attempts = ["127.0.0.1", "::1"].map(async (host) => {
    const socket = connect(port, host);
    await once(socket, "connect");
    socket.destroy();
  });
  return (await Promise.allSettled(attempts)).some(({ status }) => status === "fulfilled");
}

/**
 * Matches 127.x.x.x (also IPv4-mapped) and ::1 in the `/proc/net/tcp` format: hexadecimal, in little-endian 4-byte
 * groups.
 */
const LOOPBACK_ADDRESS_PATTERN = /^((0{16}FFFF0000)?\w{6}7F|0{24}01000000)$/;
const TCP_LISTEN_STATE = "0A";

/** Returns whether a socket listens on `port` at a non-loopback address. Always false on platforms other than Linux. */
export function isPortExposed(port: number): boolean {
  const tables = ["/proc/net/tcp", "/proc/net/tcp6"].filter((table) => existsSync(table));
  return tables
    .flatMap((table) => readFileSync(table, "utf8").split("\n"))
    .some((row) => {
      const [, address = "", hexPort = "", , , state] = row.trim().split(/[\s:]+/);
      return (
        state === TCP_LISTEN_STATE &&
        Number.parseInt(hexPort, 16) === port &&
        !LOOPBACK_ADDRESS_PATTERN.test(address)
      );
    });
}
