/** A virtual network: each host is a network namespace, connected to a hub namespace by a veth pair. */
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";

const env = { PATH: `${process.env.PATH}:/usr/sbin:/sbin` };

function runCommand([program, ...args]: string[]): void {
  execFileSync(program, args, { env });
}

export class VirtualNetwork {
  private readonly namespaceProcesses: ChildProcess[] = [];
  /** Command prefix that runs a program in the hub's namespace. */
  hubCommandPrefix: string[] = [];
  private hubPid = 0;
  private linkCount = 0;

  /** Requires this process to be in a private network namespace that it may configure. */
  async start(): Promise<this> {
    runCommand(["ip", "link", "set", "lo", "up"]);
    this.hubPid = await this.createNamespace();
    this.hubCommandPrefix = this.buildEnterCommand(this.hubPid);
    return this;
  }

  /** Connects a host to the hub. The host is a new namespace, or this process's namespace if `isOwn` is false. */
  async addHost({ isOwn = true } = {}) {
    const pid = isOwn ? await this.createNamespace() : process.pid;
    const within = this.buildEnterCommand(pid);
    const linkNumber = ++this.linkCount;
    const runIpInHub = (ipArgs: string) => runCommand([...this.hubCommandPrefix, "ip", ...ipArgs.split(" ")]);
    runIpInHub(`link add hub${linkNumber} type veth peer name wire netns ${pid}`);
    runIpInHub(`address add 10.77.${linkNumber}.1/30 dev hub${linkNumber}`);
    runIpInHub(`link set hub${linkNumber} up`);
    for (const ipArgs of [`address add 10.77.${linkNumber}.2/30 dev wire`, "link set wire up"])
      runCommand([...within, "ip", ...ipArgs.split(" ")]);
    return {
      within,
      hubAddress: `10.77.${linkNumber}.1`,
      plug: (isUp: boolean) => runIpInHub(`link set hub${linkNumber} ${isUp ? "up" : "down"}`),
    };
  }

  close(): void {
    for (const namespaceProcess of this.namespaceProcesses) namespaceProcess.kill("SIGKILL");
  }

  private buildEnterCommand(pid: number): string[] {
    return [
      execFileSync("sh", ["-c", "command -v nsenter"], { env, encoding: "utf8" }).trim(),
      `--net=/proc/${pid}/ns/net`,
    ];
  }

  private async createNamespace(): Promise<number> {
    const namespaceProcess = spawn(
      "unshare",
      ["--net", "sh", "-c", "ip link set lo up && echo && exec cat"],
      { env },
    );
    this.namespaceProcesses.push(namespaceProcess);
    await once(namespaceProcess.stdout, "data");
    return namespaceProcess.pid;
  }
}
