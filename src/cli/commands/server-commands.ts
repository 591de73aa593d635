/** Registers the commands that manage a process or the shell instead of only calling an operation. */
import { setTimeout as sleep } from "node:timers/promises";
import { Argument, type Command, InvalidArgumentError, Option } from "commander";

import { DomainError } from "../../core/errors/domain-error.ts";
import { ensureOwnerToken } from "../../storage/credentials/secrets.ts";
import { findRunningServer } from "../../storage/files/lock.ts";
import { connectToServer, createCliClient, findServer } from "../client/connection.ts";
import { getOperationDescriptor } from "../client/operation-descriptors.ts";
import { formatSuggestion } from "../input/suggestions.ts";
import { getInvocation, openBrowser, printResult } from "../output/invocation.ts";
import { printOperationOutput } from "../output/print-output.ts";

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError("A port is a number from 0 to 65535.");
  return Number(text);
}

function parseSlots(text: string): number {
  if (!/^[1-9]\d{0,3}$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}

function addForegroundCommand(program: Command, name: "serve" | "demo", summary: string): void {
  program
    .command(name)
    .description(summary)
    .option("--port <number>", "The port to listen on; 0 picks a free one", parsePort)
    .option("--no-open", "Do not open the browser")
    .addOption(new Option("--background").hideHelp())
    .action(async (flags, command) => {
      const run =
        name === "demo"
          ? (await import("./demo.ts")).runDemoCommand
          : (await import("./serve.ts")).runServeCommand;
      await run(getInvocation(command), flags);
    });
}

export function addServerCommands(program: Command): void {
  addForegroundCommand(program, "serve", "Run the server in the foreground and open the board (the default)");
  addForegroundCommand(program, "demo", getOperationDescriptor("demo").summary);

  program
    .command("status")
    .description(getOperationDescriptor("status").summary)
    .action(async (_, command) => {
      const invocation = getInvocation(command);
      const address = await findServer(invocation.home);
      if (!address)
        throw new DomainError(
          "refused",
          `No server is running for ${invocation.home.root}. \`missionctl\` starts one.`,
        );
      const status = await createCliClient(invocation.home, address).call("status", {});
      await printOperationOutput(invocation, "status", status);
    });

  program
    .command("stop")
    .description(getOperationDescriptor("stop").summary)
    .action(async (_, command) => {
      const invocation = getInvocation(command);
      const address = await findServer(invocation.home);
      if (address) await createCliClient(invocation.home, address).call("stop", {});
      while (address && findRunningServer(invocation.home)?.pid === address.pid) await sleep(10);
      printResult(invocation, { pid: address?.pid ?? null }, () =>
        address ? "Stopped." : "No server was running.",
      );
    });

  program
    .command("open")
    .description(getOperationDescriptor("open").summary)
    .option("--no-open", "Only print the link")
    .action(async (flags, command) => {
      const invocation = getInvocation(command);
      const link = await (await connectToServer(invocation.home)).call("open", {});
      printResult(invocation, link, () => link.url);
      if (flags.open) await openBrowser(link.url);
    });

  program
    .command("token")
    .description("Print your own token for the HTTP API, or manage named tokens with scopes")
    .argument("[command]", "Leave it out for your own token")
    .usage("[options] [command]")
    .action((subcommandName: string | undefined, _, command: Command) => {
      const subcommandNames = command.commands.map((subcommand) => subcommand.name());
      if (subcommandName)
        command.error(
          `error: unknown command '${subcommandName}'.${formatSuggestion(subcommandName, subcommandNames)}`,
        );
      const invocation = getInvocation(command);
      const token = ensureOwnerToken(invocation.home.ensureLayout());
      printResult(invocation, { token }, () => token);
    });

  program
    .command("worker")
    .description("Lend this machine to a server, or see and drain its workers")
    .addOption(
      new Option("--nats <url>", "The broker, such as tls://user:password@host:4222").env("MISSIONCTL_NATS"),
    )
    .option("--slots <number>", "Runs that it takes at once", parseSlots, 4)
    .option(
      "--label <label>",
      "A label that tasks can require; repeat it for more",
      (label, labels: string[]) => [...labels, label],
      [],
    )
    .option("--name <name>", "How the board names it (default: the host name)")
    .option("--creds <file>", "A NATS credentials file")
    .option("--ca <file>", "A certificate authority to trust")
    .action(async (flags, command: Command) => {
      if (!flags.nats) command.error("error: say which broker to use, with --nats URL.");
      await (await import("./worker.ts")).runWorkerCommand(getInvocation(command), flags);
    });

  program
    .command("mcp")
    .description("Serve tools to your own assistant, over MCP on standard input and output")
    .action(async (_, command) => (await import("./mcp.ts")).serveMcp(getInvocation(command)));

  program
    .command("completion")
    .description("Print the script that makes your shell complete commands, flags and ids")
    .addArgument(new Argument("<shell>", "Your shell").choices(["bash", "zsh", "fish"]))
    .action(async (shell: string) =>
      console.log((await import("./completion.ts")).COMPLETION_SCRIPTS[shell]),
    );

  program
    .command("__complete", { hidden: true })
    .argument("[words...]")
    .action(async (words: string[]) => (await import("./completion.ts")).printCompletions(program, words));
}
