/** `missionctl demo`: runs a server on a temporary home with sample tasks in progress. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DomainError } from "../../core/errors/domain-error.ts";
import { seedDemo, seedDemoActivity, writeDemoHome } from "../../demo/seed.ts";
import { Home } from "../../storage/files/home.ts";
import { createCliClient } from "../client/connection.ts";
import type { CliInvocation } from "../output/invocation.ts";
import { announceServer, type ServeFlags, startForegroundServer } from "./serve.ts";

export async function runDemoCommand(invocation: CliInvocation, flags: ServeFlags): Promise<void> {
  const temporaryDirectory = mkdtempSync(join(tmpdir(), "missionctl-demo-"));
  process.on("exit", () => rmSync(temporaryDirectory, { recursive: true, force: true, maxRetries: 5 }));
  writeDemoHome(join(temporaryDirectory, "home"));
  const home = new Home(join(temporaryDirectory, "home"));
  const server = await startForegroundServer(home, flags.port ?? 0, true);
  if (!server) throw new DomainError("failed", `${home.root} is in use. Try again.`);
  try {
    const client = createCliClient(home, server);
    await seedDemo(client, join(temporaryDirectory, "shop"));
    // Stopping the demo early interrupts this call, which is not an error.
    seedDemoActivity(client).catch((error) => error instanceof DomainError && console.error(error.message));
    process.on("message", () => process.send?.(server.createLaunchUrl()));
    process.send?.(server.createLaunchUrl());
    await announceServer(invocation, flags, "The demo is running", {
      url: server.url,
      pid: process.pid,
      link: server.createLaunchUrl(),
    });
    console.error(
      `Its agent is scripted and calls no model, so its costs are made up. Its home is ${home.root}; Ctrl-C ends it and throws that away.`,
    );
  } catch (error) {
    server.stop();
    throw error;
  } finally {
    await server.stopped;
  }
  process.exit(0);
}
