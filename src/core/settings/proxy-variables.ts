/** Reads and adjusts the environment variables that configure an HTTP proxy. */

type Variables = Record<string, string | undefined>;

/** `NO_PROXY` has no portable syntax for a range, so only the usual loopback hosts can be listed. */
const LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "::1"];
const PROXY_VARIABLE_PATTERN = /^(https?|all)_proxy$/i;

export function isLoopbackHostname(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** Returns whether the URL `hostname` reaches this machine: loopback, also as IPv4-mapped IPv6, or a wildcard address. */
export function isLocalHostname(hostname: string): boolean {
  return isLoopbackHostname(hostname) || /^(0\.0\.0\.0|\[::\]|\[::ffff:7f\w\w:\w+\])$/.test(hostname);
}

/** Returns the bypass list `noProxy`, extended with the loopback hosts that the list lacks. */
export function addLoopbackHosts(noProxy = ""): string {
  // Most clients treat `*` as a wildcard only if it is the whole list.
  if (noProxy.trim() === "*") return "*";
  return [...new Set([...noProxy.split(/[,\s]+/).filter(Boolean), ...LOOPBACK_HOSTS])].join();
}

/**
 * Returns the variables that make a child process bypass the proxy in `variables` for loopback, or none if no proxy is
 * set. Both spellings are returned, because clients differ in which one they read.
 */
export function buildLoopbackBypassVariables(variables: Variables): Record<string, string> {
  if (!Object.entries(variables).some(([name, value]) => value && PROXY_VARIABLE_PATTERN.test(name)))
    return {};
  return {
    no_proxy: addLoopbackHosts(variables.no_proxy || variables.NO_PROXY),
    NO_PROXY: addLoopbackHosts(variables.NO_PROXY || variables.no_proxy),
  };
}

/** Returns `value` as an HTTP or HTTPS URL, or null if it is invalid. As in curl, the scheme defaults to `http`. */
function parseProxyUrl(value: string): string | null {
  try {
    const url = new URL(value.includes("://") ? value : `http://${value}`);
    // Throws on an invalid percent escape, as Node would when it decodes the credentials.
    decodeURIComponent(`${url.username}:${url.password}`);
    return /^https?:$/.test(url.protocol) ? url.href : null;
  } catch {
    return null;
  }
}

/** Returns the valid proxy URLs in `variables` by lowercase name, and the names of the invalid variables. */
export function readProxyUrls(variables: Variables): {
  urls: Record<string, string>;
  invalidNames: string[];
} {
  const urls: Record<string, string> = {};
  const invalidNames: string[] = [];
  for (const lowercaseName of ["http_proxy", "https_proxy"]) {
    const name = variables[lowercaseName] ? lowercaseName : lowercaseName.toUpperCase();
    const value = variables[name]?.trim();
    if (!value) continue;
    const url = parseProxyUrl(value);
    if (url) urls[lowercaseName] = url;
    else invalidNames.push(name);
  }
  return { urls, invalidNames };
}
