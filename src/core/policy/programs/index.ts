import { createUnknownFinding, formatExcerpt } from "../findings.ts";
import type { ShellValue } from "../shell-value.ts";
import { SHELL_BUILTINS } from "./builtins.ts";
import { analyseUnknownProgram, indexByName, type ProgramCall, type ProgramEffect } from "./effect.ts";
import { analyseFind } from "./find.ts";
import { analyseGit } from "./git.ts";
import { READ_ONLY_PROGRAMS } from "./readers.ts";
import { RISKY_PROGRAMS } from "./risky.ts";
import { TEXT_PROCESSORS } from "./text-processors.ts";
import { WRAPPER_PROGRAMS } from "./wrappers.ts";
import { FILE_WRITING_PROGRAMS } from "./writers.ts";

const PROGRAMS = indexByName(
  SHELL_BUILTINS,
  READ_ONLY_PROGRAMS,
  TEXT_PROCESSORS,
  FILE_WRITING_PROGRAMS,
  WRAPPER_PROGRAMS,
  RISKY_PROGRAMS,
  { find: analyseFind, git: analyseGit },
);

/** Returns the effects of the command `words`, which is a program name followed by its arguments. */
export function getCommandEffects(
  words: ShellValue[],
  callContext: Pick<ProgramCall, "branch" | "readsNames">,
): ProgramEffect[] {
  const [first, ...args] = words;
  if (first?.kind !== "literal") {
    return [
      createUnknownFinding(
        `It runs a command that is only known when it runs (${formatExcerpt(first?.text ?? "none given")}).`,
      ),
    ];
  }
  const name = first.text.replace(/^(\/usr)?\/bin\//, "");
  if (name.includes("/"))
    return [createUnknownFinding(`It runs a script or program that was not read (${formatExcerpt(name)}).`)];
  return (PROGRAMS.get(name) ?? analyseUnknownProgram)({ name, args, ...callContext });
}
