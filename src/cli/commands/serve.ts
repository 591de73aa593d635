/** Runs a server in the foreground. */

import { enableProxyFromEnvironment } from "../../integrations/proxy.ts";
import { limitHeapGrowth } from "../../server/heap-tuning.ts";
import { type RunningServer, startServer } from "../../server/server.ts";
import type { Home } from "../../storage/files/home.ts";
import { createCliClient, findServer } from "../client/connection.ts";
import { getBundledCommand, PACKAGE_VERSION, WEB_DIRECTORY } from "../client/package.ts";
import { type CliInvocation, openBrowser, printResult } from "../output/invocation.ts";

export interface ServeFlags {
  port?: number;
  open: boolean;
  /**
   * Set when another command starts the server. Output then goes to a log file, which must not contain a sign-in link.
   */
  background?: boolean;
}

export async function startForegroundServer(
  home: Home,
  port: number | undefined,
  isDemo: boolean,
): Promise<RunningServer | null> {
  await enableProxyFromEnvironment(console.error);
  const server = await startServer({
    home,
    port,
    demo: isDemo,
    version: PACKAGE_VERSION,
    webDirectory: WEB_DIRECTORY,
    ownProgram: getBundledCommand,
  });
  if (!server) return null;
  limitHeapGrowth();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, server.stop);
  process.removeAllListeners("disconnect").on("disconnect", server.stop);
  // A failed log write, as on a full disk, must not stop the server.
  process.stderr.on("error", () => {});
  // An unhandled rejection must not terminate the server and every running agent.
  process.on("unhandledRejection", (error) => console.error(new Date().toISOString(), error));
  return server;
}

export async function announceServer(
  invocation: CliInvocation,
  flags: ServeFlags,
  headline: string,
  server: { url: string; pid: number; link: string },
) {
  if (flags.background) return;
  printResult(
    invocation,
    server,
    () => `${headline} at ${server.url}\nSign in with this link, which works once: ${server.link}`,
  );
  if (flags.open) await openBrowser(server.link);
}

export async function runServeCommand(invocation: CliInvocation, flags: ServeFlags): Promise<void> {
  const { home } = invocation;
  const server = await startForegroundServer(home, flags.port, false);
  if (server) {
    await announceServer(invocation, flags, "Mission Control is running", {
      url: server.url,
      pid: process.pid,
      link: server.createLaunchUrl(),
    });
    await server.stopped;
    process.exit(0);
  }
  const existingServer = await findServer(home);
  if (!existingServer) return runServeCommand(invocation, flags);
  const { url: link } = await createCliClient(home, existingServer).call("open", {});
  await announceServer(
    invocation,
    flags,
    `Mission Control is already running for this home (pid ${existingServer.pid})`,
    {
      ...existingServer,
      link,
    },
  );
}
