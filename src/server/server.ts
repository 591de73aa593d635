import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import type { BundledCommandResolver } from "../agents/registry.ts";
import { systemClock } from "../engine/runtime/clock.ts";
import { localRunner } from "../runner/local-runner.ts";
import type { Home } from "../storage/files/home.ts";
import { lockHome } from "../storage/files/lock.ts";
import { StoreWatcher } from "../storage/store-watcher.ts";
import { createApplication } from "./application.ts";
import { createAuthHandlers } from "./auth/auth-handlers.ts";
import { AuthService } from "./auth/auth-service.ts";
import { DemoProcess } from "./demo-process.ts";
import { createApp } from "./http/app.ts";
import { HttpListeners } from "./http/http-listeners.ts";
import { createPhoneHandlers } from "./http/phone-handlers.ts";
import { serveUpgrades } from "./http/upgrade.ts";

interface ServerOptions {
  home: Home;
  /** If undefined, the configured port is tried first, with any free port as the fallback. */
  port: number | undefined;
  version: string;
  demo: boolean;
  webDirectory: string;
  ownProgram: BundledCommandResolver;
}

export interface RunningServer {
  url: string;
  createLaunchUrl(): string;
  stop(): void;
  /** Resolves when the server has stopped, regardless of what requested the stop. */
  stopped: Promise<void>;
}

function logError(error: unknown): void {
  console.error(new Date().toISOString(), error);
}

/** Starts the server. Returns null if another server holds the lock on `options.home`. */
export async function startServer(options: ServerOptions): Promise<RunningServer | null> {
  const home = options.home.ensureLayout();
  const lock = lockHome(home);
  if (!lock) return null;
  const { engine, operations } = createApplication({
    ...options,
    home,
    runner: localRunner,
    clock: systemClock,
    logError,
  });
  const { services } = engine;
  const webSockets = engine.features.find((feature) => feature.webSockets)?.webSockets;
  const { config } = services.store;
  // Start watching before the files are read, so that no change in between is missed.
  const watcher = new StoreWatcher(services.store, logError);
  const auth = new AuthService(services);
  const demo = new DemoProcess(options.ownProgram("cli"));
  const { promise: stopRequested, resolve: stop } = Promise.withResolvers<void>();
  const app = createApp({ ...services, auth, operations }, options.webDirectory);
  const listeners = new HttpListeners(() => {
    const server = createServer(getRequestListener(app.fetch));
    if (webSockets) serveUpgrades(server, services, webSockets);
    return server;
  });
  const applySettings = () => listeners.applySettings(config.settings);
  const getBindProblem = () => applySettings().then(() => listeners.problem);
  operations.addFeature({
    handlers: {
      ...createAuthHandlers({
        ...services,
        auth,
        closeTicketedConnections: () => webSockets?.closeAll(),
      }),
      ...createPhoneHandlers({ ...services, auth, getBindProblem }),
      demo: async () => ({ url: await demo.open() }),
      stop() {
        setImmediate(stop);
        return { pid: process.pid };
      },
    },
  });

  const stopped = stopRequested.then(async () => {
    listeners.close();
    watcher.close();
    await Promise.all([demo.close(), engine.close()]);
    listeners.destroyConnections();
    lock.release();
  });
  try {
    const url = await listeners.open(options.port ?? config.settings.port, options.port === undefined);
    engine.start(url);
    config.changes.subscribe(() => void applySettings().catch(logError));
    await applySettings();
    if (listeners.problem) console.error(listeners.problem);
    lock.publishAddress({ url, pid: process.pid });
    return { url, createLaunchUrl: () => auth.createLaunchUrl(), stop, stopped };
  } catch (error) {
    stop();
    await stopped;
    throw error;
  }
}
