import path from "node:path";
import { createRiskyWriteFinding, REVERSIBLE_WRITE_FINDING } from "../findings.ts";
import type { PathAccess } from "../paths.ts";
import { concatenateValues, createLiteralValue, type ShellValue } from "../shell-value.ts";
import { createProgramAnalyser } from "./analyser-factories.ts";
import {
  createAccessEffects,
  createUnknownArgumentFinding,
  type ProgramAnalyser,
  type ProgramEffect,
  type ProgramTable,
} from "./effect.ts";
import { parseOptions } from "./options.ts";

/**
 * Returns an analyser for a copy or move. The last operand may be a new name or a directory, so both cases are
 * evaluated.
 */
export function createTransferAnalyser(options: string, sourceAccess: PathAccess): ProgramAnalyser {
  return (call) => {
    const { operands, effects } = parseOptions(call, { options });
    const sources = operands.slice(0, -1);
    const destination = operands.at(-1);
    if (!destination) return [REVERSIBLE_WRITE_FINDING, ...effects];
    const targetPaths = sources.map((source) => concatenateValues(destination, getBasenameSuffix(source)));
    const moves = sources.flatMap((source, index): ProgramEffect[] => {
      const to = targetPaths[index]?.text ?? destination.text;
      if (source.kind !== "literal") return [{ from: path.dirname(`${source.stem}_`), to: destination.text }];
      return [destination.text, to].map((targetPath) => ({ from: source.text, to: targetPath }));
    });
    return [
      REVERSIBLE_WRITE_FINDING,
      ...effects,
      ...createAccessEffects(sourceAccess, sources),
      ...createAccessEffects("write", [destination]),
      ...targetPaths.map((landing) => ({ landing })),
      ...moves,
    ];
  };
}

/** Returns a slash followed by the last segment of `source`. */
function getBasenameSuffix(source: ShellValue): ShellValue {
  const name = path.basename(source.text);
  const stem = source.kind === "literal" ? name : name.replace(/[*?[].*/s, "");
  const isLiteral = source.kind !== "unknown" && stem === name;
  return concatenateValues(
    createLiteralValue("/"),
    isLiteral ? createLiteralValue(name) : { ...source, text: name, stem },
  );
}

// `mkdir -p` also creates the directories that a path enters and then leaves with `..`.
const analyseMkdir: ProgramAnalyser = (call) => {
  const backtrackingPaths = call.args.filter(({ text }) =>
    /\/\.\.(\/|$)/.test(text.replace(/^(\.\.?\/)+/, "")),
  );
  return [
    ...createProgramAnalyser("-pv --parents", ["write"])(call),
    ...backtrackingPaths.map((backtrackingPath) => createUnknownArgumentFinding(call, backtrackingPath)),
  ];
};

const analyseChmod: ProgramAnalyser = (call) => {
  const [mode, ...files] = call.args;
  const isSafeMode =
    mode?.kind === "literal" && /^(0?[0-7][0-5]{2}|[ugoa]*[+-][rx]+|u[+-][rwx]+)$/.test(mode.text);
  const effects = createProgramAnalyser("", ["write"])({ ...call, args: files });
  return mode && !isSafeMode ? [createUnknownArgumentFinding(call, mode), ...effects] : effects;
};

// A new link could change the resolution of paths that were already evaluated.
const analyseLn: ProgramAnalyser = (call) => {
  const { operands } = parseOptions(call, { options: "" });
  const linkPaths = operands.length > 1 ? operands.slice(-1) : [];
  return [
    createRiskyWriteFinding("It makes a link, which can lead out of the worktree (ln)."),
    ...createAccessEffects("write", linkPaths),
  ];
};

/** Programs that modify only the files named in their arguments. */
export const FILE_WRITING_PROGRAMS: ProgramTable = {
  mkdir: analyseMkdir,
  touch: createProgramAnalyser("-acm -dt= -r<", ["write"]),
  tee: createProgramAnalyser("-a --append", ["write"]),
  truncate: createProgramAnalyser("-c -s=", ["write"]),
  rm: createProgramAnalyser("-rRfvd --recursive --force --verbose", ["replace"], { anyNames: true }),
  "rmdir unlink": createProgramAnalyser("-v", ["replace"]),
  cp: createTransferAnalyser("-rRafnpuv --recursive --force", "read"),
  mv: createTransferAnalyser("-fnuv --force", "replace"),
  chmod: analyseChmod,
  ln: analyseLn,
};
