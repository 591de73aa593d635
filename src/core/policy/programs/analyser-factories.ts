import { SAFE_READ_FINDING } from "../findings.ts";
import type { PathAccess } from "../paths.ts";
import type { ShellValue } from "../shell-value.ts";
import {
  createAccessEffects,
  createUnknownArgumentFinding,
  type ProgramAnalyser,
  type ProgramEffect,
} from "./effect.ts";
import {
  canExpandToOption,
  hasOption,
  type OptionSyntax,
  type ParsedArguments,
  parseOptionSpec,
  parseOptions,
} from "./options.ts";

type OperandRole = PathAccess | "text";

/**
 * Assigns `roles` to `operands` by index. The last role repeats. From the first glob on, an operand may also have any
 * later role.
 */
function getOperandEffects(operands: ShellValue[], roles: OperandRole[]): ProgramEffect[] {
  let mayBeShifted = false;
  return operands.flatMap((operand, index) => {
    mayBeShifted ||= operand.isVariadic;
    const roleIndex = Math.min(index, roles.length - 1);
    const possibleRoles = mayBeShifted ? roles.slice(roleIndex) : roles.slice(roleIndex, roleIndex + 1);
    return possibleRoles.flatMap((role) => (role === "text" ? [] : createAccessEffects(role, [operand])));
  });
}

/** Returns an analyser for a program that is fully described by its safe `options` and the `roles` of its operands. */
export function createProgramAnalyser(
  options: string,
  roles: OperandRole[],
  syntax: Omit<OptionSyntax, "options"> = {},
): ProgramAnalyser {
  return (call) => {
    const parsed = parseOptions(call, { options, ...syntax });
    // The BSD programs on macOS treat every argument after the first operand as an operand.
    const operands = [...parsed.operands, ...getTrailingOptionValues(parsed)];
    return [SAFE_READ_FINDING, ...parsed.effects, ...getOperandEffects(operands, roles)];
  };
}

/**
 * Returns an analyser for a read-only program whose options are all safe except `unsafeOptions` and their
 * abbreviations. The option syntax is unknown, so every argument is checked as a path.
 */
export function createReaderAnalyser(unsafeOptions = "", { anyNames = true } = {}): ProgramAnalyser {
  const names = [...parseOptionSpec(unsafeOptions).keys()];
  const isUnsafeOption = ({ stem, kind }: ShellValue) => {
    if (!stem.startsWith("-") || (stem === "--" && kind === "literal")) return false;
    if (kind !== "literal" && !stem.includes("=")) return true;
    const longOption = stem.startsWith("--") ? (stem.split("=")[0] ?? "") : undefined;
    return names.some((name) =>
      longOption ? name.startsWith(longOption) : name.length === 2 && stem.includes(name.slice(1)),
    );
  };
  return (call) => [
    SAFE_READ_FINDING,
    ...call.args.flatMap((argument): ProgramEffect[] => {
      if (argument.kind === "revision") return [];
      if (isUnsafeOption(argument) || (argument.stem === "" && canExpandToOption(argument, anyNames))) {
        return [createUnknownArgumentFinding(call, argument)];
      }
      return createAccessEffects("read", [argument]);
    }),
  ];
}

/**
 * Returns an analyser for a program such as grep, whose first operand is a pattern unless one of `patternOptions` is
 * present.
 */
export function createSearchAnalyser(
  options: string,
  patternOptions: string,
  syntax: Omit<OptionSyntax, "options"> = {},
): ProgramAnalyser {
  return (call) => {
    const parsed = parseOptions(call, { options, ...syntax });
    // A glob that matches a file named `-e` would turn the pattern, or a later option's value, into an input file.
    const mayShift = parsed.operands.some((operand) => operand.kind === "glob" && operand.stem === "");
    const roles: OperandRole[] = mayShift || hasOption(parsed, patternOptions) ? ["read"] : ["text", "read"];
    const operands = mayShift ? [...parsed.operands, ...getTrailingOptionValues(parsed)] : parsed.operands;
    return [SAFE_READ_FINDING, ...parsed.effects, ...getOperandEffects(operands, roles)];
  };
}

/** Returns the values of the options that follow an operand. */
function getTrailingOptionValues(parsed: ParsedArguments): ShellValue[] {
  return parsed.options.flatMap(({ value, position }) => (value && position > 0 ? [value] : []));
}
