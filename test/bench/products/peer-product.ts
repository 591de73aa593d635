/** Base class of the peer adapters: a test machine with a repository, a server process, and a JSON HTTP client. */
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { WebSocket } from "ws";
import { createRepository, createTestMachine } from "../../support/test-machine.ts";
import { assertLoopbackOnly } from "../peers.ts";

assertLoopbackOnly();

/** Every port is free, because the benchmark runs in a private network namespace. */
let nextPort = 4100;

export abstract class PeerProduct {
  protected readonly machine = createTestMachine();
  protected readonly repository = createRepository(this.machine, "shop");
  protected readonly port = String(nextPort++);
  protected readonly url = `http://127.0.0.1:${this.port}`;
  protected headers: Record<string, string> = {};
  private server?: ChildProcess;

  protected async startServer([program, ...args]: string[], probePath = "/"): Promise<number> {
    const server = spawn(program, args, { cwd: this.repository, env: this.machine.env, detached: true });
    this.server = server;
    let log = "";
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (chunk) => {
        log = (log + chunk).slice(-2000);
      });
    }
    while (!(await this.isResponding(probePath))) {
      if (!this.isRunning()) throw new Error(`The server ended: ${log}`);
      await sleep(5);
    }
    return server.pid;
  }

  async stop(): Promise<void> {
    if (!this.isRunning()) return;
    const exited = once(this.server, "exit");
    this.server.kill();
    const killTimer = setTimeout(() => process.kill(-this.server.pid, "SIGKILL"), 5000);
    await exited;
    clearTimeout(killTimer);
  }

  protected runCommand([program, ...args]: string[]) {
    return promisify(execFile)(program, args, {
      cwd: this.repository,
      env: this.machine.env,
      maxBuffer: 2 ** 30,
    });
  }

  protected async sendRequest(method: string, path: string, body?: unknown) {
    const headers = { "content-type": "application/json", ...this.headers };
    const response = await fetch(this.url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }

  protected async listenToSocket(path: string, onMessage: (message: string) => void, signal: AbortSignal) {
    const socket = new WebSocket(this.url + path);
    socket.on("message", (data) => onMessage(String(data)));
    signal.addEventListener("abort", () => socket.terminate());
    await once(socket, "open");
  }

  private isRunning = () => this.server?.exitCode === null && this.server.signalCode === null;

  /** Uses a 250 ms timeout, because a connection opened early during startup can hang. */
  private isResponding(path: string): Promise<boolean> {
    return fetch(this.url + path, { signal: AbortSignal.timeout(250) }).then(
      (response) => response.ok,
      () => false,
    );
  }
}
