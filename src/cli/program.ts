import { Command } from "commander";
import { PACKAGE_VERSION } from "./client/package.ts";
import { addOperationCommands } from "./commands/operation-commands.ts";
import { addServerCommands } from "./commands/server-commands.ts";
import { addHelp } from "./help/help.ts";

/** Builds arguments and flags only for the commands named in `args`, or for all commands if `args` is null. */
export function buildProgram(args: string[] | null): Command {
  const program = new Command("missionctl")
    .description("Hand work to many AI agents and stay in charge.")
    .version(PACKAGE_VERSION)
    .option("--home <folder>", "Where the record is kept (default: $MISSIONCTL_HOME, or ~/.missionctl)")
    .option("--json", "Print the operation's output as JSON")
    .option("-y, --yes", "Agree to any confirmation")
    .configureHelp({ showGlobalOptions: true, styleTitle: (title) => `\x1b[1m${title}\x1b[0m` })

    .exitOverride();
  addServerCommands(program);
  addOperationCommands(program, (word) => args?.includes(word) ?? true);
  addHelp(program);
  return program;
}
