/** Runs a real `nats-server`, and real workers that each have a separate test machine and home. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ensureTool, NATS_SERVER_TOOL } from "../../scripts/system-tools.ts";
import { createTestMachine } from "./test-machine.ts";
import { BUNDLE_DIRECTORY } from "./test-server.ts";

class ManagedProcess {
  log = "";
  child: ChildProcess | null = null;
  exited: Promise<unknown[]> = Promise.resolve([]);

  /**
   * Resolves with the match of `pattern` in the stderr logged since the last start. Rejects if the process exits first.
   */
  async waitForLog(pattern: RegExp): Promise<RegExpExecArray> {
    for (let hasExited = false; ;) {
      const match = pattern.exec(this.log);
      if (match) return match;
      if (hasExited) throw new Error(`The process exited before logging ${pattern}:\n${this.log}`);
      hasExited = await Promise.race([
        once(this.child.stderr, "data").then(() => false),
        this.exited.then(() => true),
      ]);
    }
  }

  async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<unknown> {
    this.child?.kill(signal);
    return (await this.exited)[0];
  }

  protected spawnProcess([program, ...args]: string[], env: Record<string, string>): void {
    this.log = "";
    this.child = spawn(program, args, { env, stdio: ["ignore", "ignore", "pipe"] });
    this.child.stderr.on("data", (chunk) => {
      this.log += chunk;
    });
    this.exited = once(this.child, "close");
  }
}

export class NatsServer extends ManagedProcess {
  readonly directory = mkdtempSync(join(tmpdir(), "missionctl-nats-"));
  port = "-1";

  get url(): string {
    return `nats://127.0.0.1:${this.port}`;
  }

  /**
   * A restart reuses the port and the JetStream store. `within` is a command prefix that enters a network namespace.
   */
  async start({ config = "", within = [] as string[] } = {}): Promise<this> {
    writeFileSync(join(this.directory, "nats.conf"), config || "jetstream {}");
    const flags = [
      "--config",
      join(this.directory, "nats.conf"),
      "--store_dir",
      this.directory,
      "--port",
      this.port,
    ];
    this.spawnProcess(
      [
        ...within,
        ensureTool(NATS_SERVER_TOOL),
        ...flags,
        "--addr",
        within.length > 0 ? "0.0.0.0" : "127.0.0.1",
      ],
      {},
    );
    [, this.port] = await this.waitForLog(/client connections on \S+:(\d+).*Server is ready/s);
    return this;
  }

  async close(): Promise<void> {
    await this.stop();
    rmSync(this.directory, { recursive: true, force: true });
  }
}

export class WorkerProcess extends ManagedProcess {
  readonly machine = createTestMachine();
  readonly home = join(this.machine.directory, "home");

  start(flags: string[], within: string[] = []): this {
    this.spawnProcess(
      [
        ...within,
        process.execPath,
        join(BUNDLE_DIRECTORY, "cli.js"),
        "worker",
        "--home",
        this.home,
        ...flags,
      ],
      this.machine.env,
    );
    return this;
  }

  async close(): Promise<void> {
    await this.stop();
    rmSync(this.machine.directory, { recursive: true, force: true, maxRetries: 5 });
  }
}
