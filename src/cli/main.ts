import { CommanderError } from "commander";
import { getErrorMessage } from "../core/errors/domain-error.ts";
import { expandShorthand } from "./input/shorthand.ts";
import { sanitizeTerminalText } from "./output/invocation.ts";
import { buildProgram } from "./program.ts";

const EXIT_CODE_FAILURE = 1;
const EXIT_CODE_USAGE = 2;

async function main(args: string[]): Promise<void> {
  await buildProgram(args).parseAsync(args, { from: "user" });
}

// A server starts the demo with an IPC channel, which closes even if that server is killed.
process.on("disconnect", () => process.exit(EXIT_CODE_FAILURE));
process.channel?.unref();
// `missionctl task list | head` closes stdout early, which is not an error.
process.stdout.on("error", () => process.exit(0));

main(expandShorthand(process.argv.slice(2))).catch((error) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_CODE_USAGE;
  } else {
    console.error(sanitizeTerminalText(getErrorMessage(error)));
    process.exitCode = EXIT_CODE_FAILURE;
  }
});
