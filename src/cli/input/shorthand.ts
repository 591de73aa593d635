/** Expands shorthand command lines before they are parsed. */
import { parseArgs } from "node:util";

/** The default subcommand of each command group that is mostly used for reading. */
const DEFAULT_SUBCOMMANDS = new Map(
  Object.entries({
    ...{ inbox: "show", board: "show", config: "show", activity: "feed" },
    ...{ ask: "list", awareness: "list", failure: "list", problem: "list" },
  }),
);

export function expandShorthand(args: string[]): string[] {
  const options = { home: { type: "string" }, port: { type: "string" } } as const;
  const { tokens, values } = parseArgs({
    args,
    options,
    strict: false,
    allowPositionals: true,
    tokens: true,
  });
  const [firstPositional, secondPositional] = tokens.filter((token) => token.kind === "positional");
  if (["help", "h", "version", "V"].some((flag) => flag in values)) return args;
  // Flags without a command, as in `missionctl --port 0`, imply `serve`.
  if (!firstPositional) return ["serve", ...args];
  if (firstPositional.value === "help") return [...args.toSpliced(firstPositional.index, 1), "--help"];
  const defaultSubcommand = DEFAULT_SUBCOMMANDS.get(firstPositional.value);
  // A positional that follows a flag of the default subcommand is that flag's value, not a subcommand.
  const precedingToken = tokens.find(({ index }) => secondPositional && index === secondPositional.index - 1);
  const isFlagValue =
    precedingToken?.kind === "option" &&
    !["json", "yes", "y", "home"].includes(precedingToken.name) &&
    !precedingToken.inlineValue;
  return defaultSubcommand && (!secondPositional || isFlagValue)
    ? args.toSpliced(firstPositional.index + 1, 0, defaultSubcommand)
    : args;
}
