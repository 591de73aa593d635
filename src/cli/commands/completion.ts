/**
 * Shell completion. The scripts call `missionctl __complete` on each Tab, so they need no update when commands change.
 */
import type { Argument, Command, Option } from "commander";
import type { ApiClient } from "../../contract/client.ts";
import { Home } from "../../storage/files/home.ts";
import { findRunningServer } from "../../storage/files/lock.ts";
import { createCliClient } from "../client/connection.ts";
import { FIELD_BY_PARAMETER } from "../input/flags.ts";
import { sanitizeTerminalText } from "../output/invocation.ts";
import { findSubcommand } from "./operation-commands.ts";

export const COMPLETION_SCRIPTS: Record<string, string> = {
  bash: `_missionctl() {
  local IFS=$'\\n' line
  COMPREPLY=()
  while read -r line; do COMPREPLY+=("\${line%%$'\\t'*}"); done < <(missionctl __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _missionctl missionctl`,
  zsh: `#compdef missionctl
_missionctl() {
  local -a found
  found=(\${(f)"$(missionctl __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then
    found=("\${(@)found/$'\\t'/:}")
    _describe missionctl found
  else
    _files
  fi
}
compdef _missionctl missionctl`,
  fish: `function __missionctl
  set -l current (commandline -ct)
  set -l found (missionctl __complete -- (commandline -opc)[2..] "$current" 2>/dev/null)
  if set -q found[1]
    printf '%s\\n' $found
  else
    __fish_complete_path "$current"
  end
end
complete -c missionctl -f -a '(__missionctl)'`,
};

type CompletionCandidate = [word: string, description?: string];

const REQUEST_TIMEOUT_MS = 1000;
/** Candidates are inserted unquoted, so each must be one shell word with no metacharacters. */
const SAFE_WORD_PATTERN = /^[\p{L}\p{M}\p{N}._-]+$/u;

const NAMED_RESOURCE_KINDS = [
  "project",
  "agent",
  "environment",
  "team",
  "schedule",
  "mission",
  "token",
] as const;
const RESOURCE_KIND_BY_FIELD: Record<string, string> = {
  needs: "task",
  parent: "task",
  auditor: "agent",
  lead: "agent",
  members: "agent",
};

async function fetchResourceCandidates(
  client: ApiClient,
  kind: string,
  prefix: string,
): Promise<CompletionCandidate[]> {
  const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
  if (kind === "config") return Object.keys(await client.call("config.show", {}, signal)).map((key) => [key]);
  if (kind === "ask")
    return (await client.call("ask.list", {}, signal)).items.map(({ id, title }) => [id, title]);
  if (kind === "task") {
    const { items } = await client.call("task.list", { query: prefix, sort: "updated", limit: 50 }, signal);
    return items.map(({ id, title }) => [id, title]);
  }
  const resourceKind = NAMED_RESOURCE_KINDS.find((name) => name === kind);
  return resourceKind
    ? (await client.call(`${resourceKind}.list`, {}, signal)).items.map(({ name }) => [name])
    : [];
}

/** Returns the candidate values of `parameter`. Queries the server only if it is already running. */
async function listValueCandidates(
  parameter: Option | Argument,
  command: Command,
  words: string[],
): Promise<CompletionCandidate[]> {
  const field = FIELD_BY_PARAMETER.get(parameter);
  const choices = parameter.argChoices ?? field?.choices ?? [];
  if (choices.length > 0) return choices.map((choice) => [choice]);
  const home = new Home(words.includes("--home") ? words[words.indexOf("--home") + 1] : undefined);
  const address = findRunningServer(home);
  const name = field?.name ?? parameter.name();
  const group = command.parent?.name() ?? "";
  const kinds: Record<string, string> = {
    ...RESOURCE_KIND_BY_FIELD,
    id: group === "ask" ? "ask" : "task",
    key: group === "config" ? group : "",
    name: command.name() === "add" ? "" : group,
  };
  return address
    ? fetchResourceCandidates(createCliClient(home, address), kinds[name] ?? name, words.at(-1) ?? "").catch(
        () => [],
      )
    : [];
}

async function listCandidates(program: Command, words: string[]): Promise<CompletionCandidate[]> {
  let command = program;
  let pendingOption: Option | undefined;
  let argumentCount = 0;
  for (const word of words.slice(0, -1)) {
    if (pendingOption) pendingOption = undefined;
    else if (word.startsWith("-"))
      pendingOption = [...command.options, ...program.options].find(
        ({ long, short, required }) => required && [long, short].includes(word),
      );
    else if (argumentCount === 0 && findSubcommand(command, word))
      command = findSubcommand(command, word) ?? command;
    else argumentCount++;
  }
  const help = command.createHelp();
  if (pendingOption) return listValueCandidates(pendingOption, command, words);
  if (words.at(-1)?.startsWith("-"))
    return [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)].map(
      ({ long = "", description }) => [long, description],
    );
  const lastArgument = command.registeredArguments.at(-1);
  const argument =
    command.registeredArguments[argumentCount] ?? (lastArgument?.variadic ? lastArgument : undefined);
  if (argument) return listValueCandidates(argument, command, words);
  return help.visibleCommands(command).map((child) => [child.name(), child.description()]);
}

/** Prints the completions of the last element of `words`. If nothing is printed, the shell completes file names. */
export async function printCompletions(program: Command, words: string[]): Promise<void> {
  const prefix = (words.at(-1) ?? "").toLowerCase();
  for (const [word, description = ""] of await listCandidates(program, words)) {
    if (SAFE_WORD_PATTERN.test(word) && word.toLowerCase().startsWith(prefix))
      process.stdout.write(`${word}\t${sanitizeTerminalText(description).replace(/\s+/g, " ")}\n`);
  }
}
