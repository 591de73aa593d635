/** Adds the help content that is not in the contract: command groups and examples. */

import type { Command } from "commander";
import { FIELD_BY_PARAMETER } from "../input/flags.ts";
import { appendUsageHint } from "../input/suggestions.ts";
import { COMMAND_EXAMPLES, QUICK_START_EXAMPLES } from "./examples.ts";
import { HELP_SECTIONS, SUMMARY_OVERRIDES, TASK_HELP_SECTIONS } from "./help-sections.ts";

export function getCommandPath(command: Command): string {
  return command.parent?.parent ? `${getCommandPath(command.parent)} ${command.name()}` : command.name();
}

/** Returns `command` with only its required arguments and flags, as the fallback example. */
function formatMinimalUsage(command: Command): string {
  const argumentValues = command.registeredArguments
    .filter((argument) => argument.required || FIELD_BY_PARAMETER.get(argument)?.isRequired)
    .map(
      (argument) =>
        FIELD_BY_PARAMETER.get(argument)?.choices[0] ??
        (argument.name() === "id" ? "T-12" : argument.name().toUpperCase()),
    );
  const flags = command.options
    .filter(({ mandatory }) => mandatory)
    .map((option) => `${option.long} ${option.name().toUpperCase()}`);
  return [getCommandPath(command), ...argumentValues, ...flags].join(" ");
}

export function listCommandExamples(command: Command): string[] {
  if (!command.parent) return QUICK_START_EXAMPLES;
  const prefix = `missionctl ${getCommandPath(command)} `;
  const matchingExamples = COMMAND_EXAMPLES.filter((example) => `${example} `.includes(prefix));
  if (matchingExamples.length > 0) return matchingExamples.slice(0, 8);
  return [`missionctl ${formatMinimalUsage(command.commands[0] ?? command)}`];
}

/** Assigns each subcommand of `parent` its help heading, and sorts the subcommands in the order of `sections`. */
function groupSubcommands(parent: Command, sections: Record<string, string[]>): void {
  const order = Object.values(sections).flat();
  const getSortIndex = (command: Command) =>
    order.includes(command.name()) ? order.indexOf(command.name()) : order.length;
  const headings = Object.keys(sections);
  for (const command of parent.commands) {
    const heading =
      headings.find((candidate) => sections[candidate]?.includes(command.name())) ?? headings.at(-1);
    command.helpGroup(`${heading}:`);
  }
  (parent.commands as Command[]).sort((left, right) => getSortIndex(left) - getSortIndex(right));
}

function configureCommandHelp(command: Command, summaries: Record<string, string | null>): void {
  const summary = summaries[getCommandPath(command)];
  if (summary) command.description(summary);
  if (getCommandPath(command) === "task") groupSubcommands(command, TASK_HELP_SECTIONS);
  // `expandShorthand` rewrites `missionctl help WORDS` to use --help.
  command.helpCommand(false);
  command.configureHelp({
    ...command.configureHelp(),
    subcommandTerm: (child) => child.name(),
    showGlobalOptions: command.commands.length === 0,
  });
  command.configureOutput({
    outputError: (text, write) => write(appendUsageHint(text, command.parent ? getCommandPath(command) : "")),
  });
  for (const child of command.commands) configureCommandHelp(child, summaries);
}

export function addHelp(program: Command): void {
  const sections = Object.entries(HELP_SECTIONS).map(([heading, commands]) => [
    heading,
    Object.keys(commands),
  ]);
  groupSubcommands(program, Object.fromEntries(sections));
  configureCommandHelp(program, Object.assign({}, ...Object.values(HELP_SECTIONS), SUMMARY_OVERRIDES));
  program.addHelpText("afterAll", ({ command }) =>
    ["", "Examples:", ...listCommandExamples(command).map((line) => `  ${line}`)].join("\n"),
  );
}
