import { createUnknownFinding, formatExcerpt, type PolicyFinding, SAFE_READ_FINDING } from "../findings.ts";
import type { PathAccess } from "../paths.ts";
import type { ShellValue } from "../shell-value.ts";

/** One effect of a program call. The shell analysis converts each effect into findings. */
export type ProgramEffect =
  | PolicyFinding
  | { access: PathAccess; target: ShellValue }
  /** The path that a source gets if the destination is a directory. */
  | { landing: ShellValue }
  | { run: ShellValue[]; altered: boolean }
  | { script: string }
  | { within: ShellValue; effects: ProgramEffect[] }
  | { from: string; to: string };

export interface ProgramCall {
  /** The name as displayed in a reason, such as `sort` or `git commit`. */
  name: string;
  args: ShellValue[];
  /** The task's branch. */
  branch: string;
  /** True if the standard input is a list of file names in the worktree. */
  readsNames: boolean;
}

export type ProgramAnalyser = (call: ProgramCall) => ProgramEffect[];

/** Maps program names to analysers. A key may contain several space-separated names. */
export type ProgramTable = Record<string, ProgramAnalyser>;

export function indexByName<Entry>(...tables: Record<string, Entry>[]): Map<string, Entry> {
  const entries = tables.flatMap((table) => Object.entries(table));
  return new Map(entries.flatMap(([names, entry]) => names.split(" ").map((name) => [name, entry])));
}

export function createAccessEffects(access: PathAccess, targets: ShellValue[]): ProgramEffect[] {
  return targets.map((target) => ({ access, target }));
}

export function createUnknownArgumentFinding(call: ProgramCall, argument: ShellValue): PolicyFinding {
  const displayText = formatExcerpt(argument.text);
  const concern =
    argument.kind === "literal"
      ? `It uses ${call.name} in a way that is not known to be safe (${displayText}).`
      : `It gives ${call.name} an argument that is only known when it runs (${displayText}).`;
  return { ...createUnknownFinding(concern), unanalysedArgument: argument.text };
}

/** Returns an analyser that dispatches on the first argument, as for `git commit` and `npm install`. */
export function createSubcommandAnalyser(table: ProgramTable, fallback: ProgramAnalyser): ProgramAnalyser {
  const programs = indexByName(table);
  return (call) => {
    const [first, ...args] = call.args;
    if (first?.kind !== "literal") return fallback(call);
    const program = programs.get(first.text);
    return program ? program({ ...call, name: `${call.name} ${first.text}`, args }) : fallback(call);
  };
}

/**
 * Returns an analyser that uses `program` if all arguments are literal and match `pattern` when joined by spaces,
 * otherwise `fallback`.
 */
export function createConditionalAnalyser(
  pattern: RegExp,
  program: ProgramAnalyser,
  fallback: ProgramAnalyser,
): ProgramAnalyser {
  return (call) => {
    const isLiteral = call.args.every((argument) => argument.kind === "literal" && !/\s/.test(argument.text));
    const matches = isLiteral && pattern.test(call.args.map((argument) => argument.text).join(" "));
    return matches ? program(call) : fallback(call);
  };
}

export const analyseSafeProgram: ProgramAnalyser = () => [SAFE_READ_FINDING];

/** Returns an analyser that always requires approval. The program name is appended to `reason`. */
export function createAskAnalyser(
  reason: string,
  accessKind: PolicyFinding["accessKind"] = "unknown",
): ProgramAnalyser {
  return (call) => [{ accessKind, concern: `${reason} (${formatExcerpt(call.name)}).`, program: call.name }];
}

export const analyseUnknownProgram: ProgramAnalyser = (call) => {
  const displayText = formatExcerpt(
    [call.name, ...call.args.slice(0, 2).map((argument) => argument.text)].join(" "),
  );
  return [createUnknownFinding(`It runs a command that is not known to be safe (${displayText}).`)];
};
