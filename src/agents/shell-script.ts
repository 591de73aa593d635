import { parse } from "unbash";

/** Matches a system shell with one fully quoted argument, in which the outer shell would expand nothing. */
const SHELL_INVOCATION_PATTERN =
  /^(?:\/usr)?\/bin\/(?:bash|zsh|sh) -l?c (?:'[^']*'|"(?:[^"\\$`]|\\.)*"|[\w@%+=:,./-])+$/s;

/**
 * Returns `SCRIPT` for `/bin/bash -lc 'SCRIPT'`, the form in which Codex reports each command, so that asks and rules
 * refer to the command that the model wrote. Returns any other `commandLine` unchanged.
 */
export function unwrapShellScript(commandLine: string): string {
  if (!SHELL_INVOCATION_PATTERN.test(commandLine)) return commandLine;
  const command = parse(commandLine).commands[0]?.command;
  const script = command?.type === "Command" ? command.suffix[1] : undefined;
  return (script?.type === "Word" && script.value) || commandLine;
}
