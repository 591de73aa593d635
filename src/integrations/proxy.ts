/** Sends this process's requests to outside services through the proxy in `HTTP_PROXY` and `HTTPS_PROXY`. */
import http from "node:http";
import type { Dispatcher } from "undici";
import { addLoopbackHosts, isLocalHostname, readProxyUrls } from "../core/settings/proxy-variables.ts";

let proxyDispatcher: Dispatcher | undefined;

/**
 * Configures `fetch` and `node:http`; await it before the first request. Loopback always bypasses the proxy. An invalid
 * variable is ignored and reported to `logWarning` without its value, which may contain a password.
 */
export async function enableProxyFromEnvironment(logWarning: (message: string) => void): Promise<void> {
  const environment = process.env;
  const { urls, invalidNames } = readProxyUrls(environment);
  for (const name of invalidNames)
    logWarning(
      `${name} is ignored, because it is not an http:// or https:// URL such as http://proxy.example.com:3128.`,
    );
  if (Object.keys(urls).length === 0) return;

  // Imported lazily, because `undici` is large and most processes have no proxy.
  const { Agent, getGlobalDispatcher, setGlobalDispatcher } = await import("undici");
  const proxyVariables = {
    ...urls,
    no_proxy: addLoopbackHosts(environment.no_proxy || environment.NO_PROXY),
  };
  // Node reads any proxy that its argument lacks from `process.env`, and would throw on an invalid variable there.
  process.env = proxyVariables;
  try {
    http.setGlobalProxyFromEnv(proxyVariables);
  } finally {
    process.env = environment;
  }
  // `no_proxy` cannot express 127.0.0.0/8 for `fetch`.
  const directAgent = new Agent();
  proxyDispatcher = getGlobalDispatcher().compose(
    (dispatch) => (request, handler) =>
      isLocalHostname(new URL(request.origin ?? "").hostname)
        ? directAgent.dispatch(request, handler)
        : dispatch(request, handler),
  );
  setGlobalDispatcher(proxyDispatcher);
}

/**
 * Returns a dispatcher for a WebSocket client that ignores the global dispatcher, or undefined if no proxy is enabled.
 * HTTP/2 is disabled, so that the WebSocket has a connection of its own.
 */
export function createWebSocketProxyDispatcher(): Dispatcher | undefined {
  return proxyDispatcher?.compose((dispatch) => (request, handler) => {
    const http1Request = { ...request, allowH2: false };
    return dispatch(http1Request, handler);
  });
}
