/** Registers a command for each operation that the owner can call: `task.add` becomes `task add`. */
import type { Command } from "commander";
import type { OperationInput, OperationName } from "../../contract/index.ts";
import { connectToServer } from "../client/connection.ts";
import type { OperationDescriptor } from "../client/describe-operations.ts";
import { getOperationDescriptor, listOperationDescriptors } from "../client/operation-descriptors.ts";
import { addOperationParameters } from "../input/flags.ts";
import { type CliInvocation, getInvocation } from "../output/invocation.ts";
import { runOperation } from "./call-operation.ts";

interface CustomCommand {
  options?: [flags: string, help: string][];
  execute(invocation: CliInvocation, input: Record<string, unknown>, command: Command): Promise<void>;
}

/** Commands that do more than call their operation. Their modules are imported lazily. */
const CUSTOM_COMMANDS: Partial<Record<OperationName, CustomCommand>> = {
  "task.log": {
    options: [["--follow", "Go on printing until the task is neither queued nor active"]],
    async execute(invocation, input, command) {
      const { followTaskLog, printTaskLog } = await import("./chat.ts");
      const printOrFollow = command.getOptionValue("follow") ? followTaskLog : printTaskLog;
      await printOrFollow(
        invocation,
        await connectToServer(invocation.home),
        input as OperationInput<"task.log">,
      );
    },
  },
  import: { execute: async (...args) => (await import("./transfer.ts")).importTasks(...args) },
  export: {
    options: [["-o, --output <file>", "Write to this file; one that ends in .csv gets CSV"]],
    execute: async (...args) => (await import("./transfer.ts")).exportTasks(...args),
  },
};

export function findSubcommand(parent: Command, commandName: string): Command | undefined {
  return parent.commands.find((command) => command.name() === commandName);
}

function configureOperationCommand(command: Command, operation: OperationDescriptor): void {
  const { name } = operation;
  const customCommand = CUSTOM_COMMANDS[name];
  const readInput = addOperationParameters(command, operation);
  for (const option of customCommand?.options ?? []) command.option(...option);
  command.action(async () => {
    const invocation = getInvocation(command);
    const input = await readInput();
    await (customCommand
      ? customCommand.execute(invocation, input, command)
      : runOperation(invocation, name, input));
  });
}

/** Building flags is slow, so only commands for which `isRequested` returns true get flags. */
export function addOperationCommands(program: Command, isRequested: (commandName: string) => boolean): void {
  const existingCommands = new Set(program.commands);
  for (const operation of listOperationDescriptors()) {
    const [groupName = "", subcommandName] = operation.name.split(".");
    const topLevelCommand = findSubcommand(program, groupName) ?? program.command(groupName);
    if (subcommandName ? !isRequested(groupName) : existingCommands.has(topLevelCommand)) continue;
    const command = (subcommandName ? topLevelCommand.command(subcommandName) : topLevelCommand).description(
      operation.summary,
    );
    if (isRequested(command.name())) configureOperationCommand(command, operation);
  }

  findSubcommand(program, "task")
    ?.command("chat")
    .description("Carry on a task's conversation in this terminal")
    .argument("<id>", "A task id, such as T-12")
    .action(async (id: string, _, command: Command) => {
      const invocation = getInvocation(command);
      await (await import("./chat.ts")).runInteractiveChat(
        invocation,
        await connectToServer(invocation.home),
        id,
      );
    });

  const run = program
    .command("run")
    .description("Start a task, watch it work, and answer it in this terminal");
  if (!isRequested("run")) return;
  const readInput = addOperationParameters(run, getOperationDescriptor("task.add"), ["start", "draft"]);
  run.action(async () => (await import("./run.ts")).runTask(getInvocation(run), await readInput()));
}
