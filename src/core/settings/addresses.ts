/** Parses and validates the settings `server.bind` and `server.hosts`. */

export const LOOPBACK_ADDRESS = "127.0.0.1";

const HOST_ENTRY_PATTERN = /^(https?:\/\/)?(\[[\da-f:.]+\]|[\p{L}\p{N}._-]+)(:\d{1,5})?\/?$/iu;

/**
 * Parses one host entry. An `entry` without a scheme defaults to plain HTTP on `port`. Returns null if `entry` is
 * invalid, such as a path or a wildcard.
 */
function parseOrigin(entry: string, port: number): URL | null {
  const [, scheme, hostname, explicitPort] = HOST_ENTRY_PATTERN.exec(entry) ?? [];
  const url = hostname ? URL.parse(scheme ? entry : `http://${hostname}${explicitPort ?? `:${port}`}`) : null;
  return url && !isWildcardAddress(url.hostname) ? url : null;
}

function splitHostList(hosts: string | null): string[] {
  return hosts?.split(/[\s,]+/).filter(Boolean) ?? [];
}

export function parseOrigins(hosts: string | null, port: number): URL[] {
  return splitHostList(hosts).flatMap((entry) => parseOrigin(entry, port) ?? []);
}

export function isValidHostList(hosts: string | null): boolean {
  return parseOrigins(hosts, 1).length === splitHostList(hosts).length;
}

export const HOST_LIST_HINT =
  "give exact addresses between commas, such as https://board.example.com or 192.168.1.20, with no path or wildcard";

function isWildcardAddress(address: string): boolean {
  return /^(0\.0\.0\.0|\[?[0:]*:[0:]*\]?)$/.test(address);
}

export function validateBindAddress(bind: string | null, hosts: string | null): string | null {
  if (!bind || bind === LOOPBACK_ADDRESS || splitHostList(hosts).length > 0) return null;
  return `Listening on ${bind} needs a list of allowed hosts. Set server.hosts first, or clear server.bind.`;
}

/**
 * Returns the addresses to listen on. The result always covers loopback, because agents and the CLI connect through it.
 */
export function getListenAddresses(bind: string | null): string[] {
  if (!bind || bind === LOOPBACK_ADDRESS) return [LOOPBACK_ADDRESS];
  return isWildcardAddress(bind) ? [bind] : [LOOPBACK_ADDRESS, bind];
}
