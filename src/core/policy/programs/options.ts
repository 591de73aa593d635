import type { ShellValue } from "../shell-value.ts";
import { createUnknownArgumentFinding, type ProgramCall, type ProgramEffect } from "./effect.ts";

export interface OptionSyntax {
  /**
   * The safe options, separated by spaces; any other option requires approval. `-abc` is three flags and `-#` is a
   * numeric option. `-e=` takes one value, `--arg==` two values, and `--color?` an optional attached value. `-f<` takes
   * an input file and `-o>` an output file.
   */
  options: string;
  /** True if option parsing stops at the first operand, as for a wrapper program. */
  optionsFirst?: boolean;
  /** True if no option can execute or overwrite anything, so a glob that matches a name such as `-x` is safe. */
  anyNames?: boolean;
}

export interface ParsedArguments {
  /** `position` is the number of operands that precede the option. */
  options: { name: string; value?: ShellValue; position: number }[];
  operands: ShellValue[];
  /** The file accesses of the options, and a finding for each unrecognised argument. */
  effects: ProgramEffect[];
}

export function hasOption(parsed: ParsedArguments, names: string): boolean {
  return parsed.options.some((option) => names.split(" ").includes(option.name));
}

export function getOptionValues(parsed: ParsedArguments, names: string): ShellValue[] {
  return parsed.options.flatMap(({ name, value }) =>
    value && names.split(" ").includes(name) ? [value] : [],
  );
}

export function parseOptionSpec(options: string): Map<string, string> {
  const markers = new Map<string, string>();
  for (const [, name = "", marker = ""] of options.matchAll(/(-[^\s=<>?]+)(\S*)/g)) {
    const names = name.startsWith("--") ? [name] : [...name.slice(1)].map((letter) => `-${letter}`);
    for (const optionName of names) markers.set(optionName, marker);
  }
  return markers;
}

/** Splits the arguments of `call` into options and operands, following getopt conventions. */
export function parseOptions(call: ProgramCall, syntax: OptionSyntax): ParsedArguments {
  const markers = parseOptionSpec(syntax.options);
  const parsed: ParsedArguments = { options: [], operands: [], effects: [] };
  const remainingArgs = [...call.args];
  const reportUnknownArgument = (argument: ShellValue) =>
    parsed.effects.push(createUnknownArgumentFinding(call, argument));

  /**
   * Records the option `name`, whose attached value starts at `offset` (null if none). Returns false if the option
   * takes no value.
   */
  function consumeOption(name: string, argument: ShellValue, offset: number | null): boolean {
    const marker = markers.get(name);
    if (marker === undefined) reportUnknownArgument(argument);
    let value = offset === null ? undefined : sliceValue(argument, offset);
    if (marker && marker !== "?" && !value) {
      const values = remainingArgs.splice(0, marker.length);
      values.filter((optionValue) => optionValue.isVariadic).forEach(reportUnknownArgument);
      value = values[0];
    }
    // Some programs strip the `=` from `-f=path`.
    if (value?.stem.startsWith("=") && /[<>]/.test(marker ?? "")) reportUnknownArgument(argument);
    if (value && marker === "<") parsed.effects.push({ access: "read", target: value });
    if (value && marker === ">") parsed.effects.push({ access: "write", target: value });
    parsed.options.push({ name, value: marker ? value : undefined, position: parsed.operands.length });
    return Boolean(marker);
  }

  function consumeLongOption(argument: ShellValue): void {
    const equalsIndex = argument.stem.indexOf("=");
    if (equalsIndex >= 0) consumeOption(argument.stem.slice(0, equalsIndex), argument, equalsIndex + 1);
    else if (argument.kind === "literal") consumeOption(argument.text, argument, null);
    else reportUnknownArgument(argument);
  }

  function consumeShortOptions(argument: ShellValue): void {
    for (let index = 1; index < argument.stem.length; index++) {
      const isLast = index === argument.stem.length - 1;
      // The text after `stem` may expand to an empty string, and the option would then consume the next argument.
      if (isLast && argument.kind !== "literal") break;
      if (consumeOption(`-${argument.stem[index]}`, argument, isLast ? null : index + 1)) return;
    }
    if (argument.kind !== "literal") reportUnknownArgument(argument);
  }

  for (let argument = remainingArgs.shift(); argument; argument = remainingArgs.shift()) {
    const literalText = argument.kind === "literal" ? argument.text : undefined;
    if (literalText === "--") {
      parsed.options.push({ name: "--", position: parsed.operands.length });
      break;
    }
    if (argument.kind === "unknown" && argument.isVariadic) {
      reportUnknownArgument(argument);
      parsed.operands.push(argument);
    } else if (literalText === "-" || !argument.stem.startsWith("-")) {
      if (canExpandToOption(argument, syntax.anyNames)) reportUnknownArgument(argument);
      parsed.operands.push(argument);
      if (syntax.optionsFirst) break;
    } else if (argument.stem.startsWith("--")) consumeLongOption(argument);
    else if (!(markers.has("-#") && /^-\d+$/.test(literalText ?? ""))) consumeShortOptions(argument);
  }
  parsed.operands.push(...remainingArgs);
  return parsed;
}

function sliceValue(argument: ShellValue, offset: number): ShellValue {
  return { ...argument, text: argument.text.slice(offset), stem: argument.stem.slice(offset) };
}

export function canExpandToOption(argument: ShellValue, anyNames = false): boolean {
  if (argument.kind === "literal" || (argument.stem !== "" && !argument.stem.startsWith("-"))) return false;
  return argument.kind === "unknown" || (argument.kind === "glob" && !anyNames);
}
