import { SAFE_READ_FINDING } from "../findings.ts";
import {
  analyseSafeProgram,
  analyseUnknownProgram,
  createAccessEffects,
  createConditionalAnalyser,
  createUnknownArgumentFinding,
  type ProgramAnalyser,
  type ProgramTable,
} from "./effect.ts";

const COMPARISON_OPERATOR_PATTERN = /^(==?|!=|-(eq|ne|lt|le|gt|ge))$/;

const analyseTest: ProgramAnalyser = (call) => {
  const args = call.name === "[" ? call.args.slice(0, -1) : call.args;
  const words = args[0]?.text === "!" ? args.slice(1) : args;
  const operator = words.at(-2);
  const operatorPattern = words.length === 2 ? /^-[nz]$/ : COMPARISON_OPERATOR_PATTERN;
  if (words.length <= 3 && operator?.kind === "literal" && operatorPattern.test(operator.text)) {
    if (!words.some((word) => word.isVariadic)) return [SAFE_READ_FINDING];
  }
  // `-v` evaluates an array index, which can execute commands.
  const unsafeWords = words.filter(
    (word) => word.text === "-v" || (word.kind === "glob" && /^-?$/.test(word.stem)),
  );
  return [
    SAFE_READ_FINDING,
    ...unsafeWords.map((word) => createUnknownArgumentFinding(call, word)),
    ...createAccessEffects("read", words),
  ];
};

const analysePrintf: ProgramAnalyser = (call) => {
  const [format, ...values] = call.args[0]?.text === "--" ? call.args.slice(1) : call.args;
  if (!format) return [SAFE_READ_FINDING];
  // `-v` and `%n` assign to a variable.
  if (format.kind !== "literal" || /^-v|%[^a-zA-Z%]*[hjlLtz]*n/.test(format.text))
    return [createUnknownArgumentFinding(call, format)];
  // Zsh evaluates a numeric argument as an arithmetic expression, which can also assign to a variable.
  const takesNumbers = format.text.replace(/%[-\d.]*[sbq%]/g, "").includes("%");
  const unsafeValues = values.filter(
    (value) => takesNumbers && (value.kind !== "literal" || /[[=]/.test(value.text)),
  );
  return [SAFE_READ_FINDING, ...unsafeValues.map((value) => createUnknownArgumentFinding(call, value))];
};

/** Shell builtins that do not change the working directory or variables. */
export const SHELL_BUILTINS: ProgramTable = {
  "test [": analyseTest,
  printf: analysePrintf,
  set: createConditionalAnalyser(
    /^([-+][eux]+ ?|[-+][eux]*o (pipefail|errexit|nounset) ?)+$/,
    analyseSafeProgram,
    analyseUnknownProgram,
  ),
  "exit wait": createConditionalAnalyser(/^\d*$/, analyseSafeProgram, analyseUnknownProgram),
};
