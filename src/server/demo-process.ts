import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { DomainError } from "../core/errors/domain-error.ts";

/**
 * Manages the demo offered on the first-run screen: a second server with a temporary home. The child process sends a
 * sign-in URL over IPC when it is ready and on each request, and exits when the IPC channel closes.
 */
export class DemoProcess {
  private readonly command: string[];
  private child: ChildProcess | null = null;

  constructor(cli: string[]) {
    this.command = [...cli, "demo", "--no-open"];
  }

  async open(): Promise<string> {
    if (!this.child?.connected) {
      const [program = "", ...args] = this.command;
      this.child = spawn(program, args, { stdio: ["ignore", "ignore", "inherit", "ipc"] });
    } else {
      this.child.send("link");
    }
    const exited = once(this.child, "exit").then(() => []);
    const [link] = await Promise.race([once(this.child, "message"), exited]);
    if (typeof link !== "string")
      throw new DomainError("failed", "The demo did not start. Run `missionctl demo` to see why.");
    return link;
  }

  async close(): Promise<void> {
    if (!this.child?.connected) return;
    this.child.disconnect();
    await once(this.child, "exit");
  }
}
