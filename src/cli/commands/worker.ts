/** `missionctl worker`: runs jobs for a server on this machine. */

import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { DomainError } from "../../core/errors/domain-error.ts";
import { toSlug } from "../../core/task/title.ts";
import { enableProxyFromEnvironment } from "../../integrations/proxy.ts";
import { localRunner } from "../../runner/local-runner.ts";
import { BrokerConnection } from "../../runner/remote/broker.ts";
import { workerNameSchema } from "../../runner/remote/protocol.ts";
import { Worker } from "../../runner/remote/worker.ts";
import { WorkerRepositoryCache } from "../../runner/remote/worker-repository-cache.ts";
import { ensureDirectory, writeFile } from "../../storage/files/disk.ts";
import { Home } from "../../storage/files/home.ts";
import { lockHome } from "../../storage/files/lock.ts";
import { getBundledCommand, PACKAGE_VERSION } from "../client/package.ts";
import type { CliInvocation } from "../output/invocation.ts";

interface WorkerFlags {
  nats: string;
  slots: number;
  label: string[];
  name?: string;
  creds?: string;
  ca?: string;
}

const REQUEUE_TIMEOUT_MS = 15_000;
const SIGNAL_DEBOUNCE_MS = 300;

const logLine = (line: string) => console.error(`${new Date().toISOString()} ${line}`);

function stopOnSignals(worker: Worker): void {
  let signalCount = 0;
  let lastSignalAt = -Infinity;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      // Under `npm start` or `npx`, Ctrl-C also signals npm, which forwards a duplicate signal.
      if (performance.now() - lastSignalAt < SIGNAL_DEBOUNCE_MS) return;
      lastSignalAt = performance.now();
      worker.drain();
      if (++signalCount === 1)
        return logLine(
          "Draining: it takes no more work, and ends when its runs have. Stop it again to hand them back now.",
        );
      worker.requeueAllRuns();
      setTimeout(() => worker.stopImmediately(), signalCount === 2 ? REQUEUE_TIMEOUT_MS : 0).unref();
    });
  }
  process.on("unhandledRejection", (error) => logLine(String(error)));
}

export async function runWorkerCommand({ home }: CliInvocation, flags: WorkerFlags): Promise<void> {
  const name = flags.name ?? toSlug(hostname());
  if (!workerNameSchema.safeParse(name).success)
    throw new DomainError(
      "invalid",
      "A worker's name has up to 60 letters, digits, hyphens and underscores.",
    );
  await enableProxyFromEnvironment(logLine);
  ensureDirectory(home.resolvePath("worker"));
  const repositoryCache = new WorkerRepositoryCache(new Home(home.root), getBundledCommand);
  const lock = lockHome(new Home(repositoryCache.resolvePath()));
  if (!lock)
    throw new DomainError(
      "refused",
      `A worker is running for ${home.root} already. Give this one another --home.`,
    );
  const idFile = repositoryCache.resolvePath("id");
  if (!existsSync(idFile)) writeFile(idFile, randomUUID());
  writeFile(repositoryCache.resolvePath(".gitignore"), "*\n");
  await localRunner.killOrphanProcesses(repositoryCache.markVariable);

  const broker = await BrokerConnection.connect(
    { url: flags.nats, credentials: flags.creds, caFile: flags.ca },
    `missionctl worker ${name}`,
  );
  const identity = { name, id: readFileSync(idFile, "utf8"), version: PACKAGE_VERSION };
  const worker = new Worker(broker, {
    ...identity,
    slots: flags.slots,
    labels: flags.label,
    runner: localRunner,
    repositoryCache,
    log: logLine,
  });
  logLine("Connected. Waiting for the server.");
  stopOnSignals(worker);
  await worker.ended.finally(lock.release);
  process.exit(0);
}
