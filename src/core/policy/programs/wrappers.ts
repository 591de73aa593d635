import { createRiskyReadFinding, createUnknownFinding, formatExcerpt } from "../findings.ts";
import {
  createLiteralValue,
  createRecursiveGlob,
  createUnknownValue,
  type ShellValue,
} from "../shell-value.ts";
import { analyseAssignment } from "../variables.ts";
import {
  analyseSafeProgram,
  createAskAnalyser,
  createConditionalAnalyser,
  createUnknownArgumentFinding,
  type ProgramAnalyser,
  type ProgramTable,
} from "./effect.ts";
import { getOptionValues, hasOption, parseOptions } from "./options.ts";

/**
 * Returns an analyser for a program that takes `skippedCount` operands and executes the remaining arguments as a
 * command.
 */
function createWrapperAnalyser(options: string, skippedCount = 0): ProgramAnalyser {
  return (call) => {
    const { operands, effects } = parseOptions(call, { options, optionsFirst: true });
    const dynamicArguments = operands.slice(0, skippedCount).filter((operand) => operand.isVariadic);
    const findings = dynamicArguments.map((operand) => createUnknownArgumentFinding(call, operand));
    return [...effects, ...findings, { run: operands.slice(skippedCount), altered: false }];
  };
}

const analyseEnv: ProgramAnalyser = (call) => {
  const { operands, effects } = parseOptions(call, { options: "", optionsFirst: true });
  const commandIndex = operands.findIndex(
    (operand) => operand.kind !== "literal" || !operand.text.includes("="),
  );
  if (commandIndex < 0)
    return [...effects, createRiskyReadFinding("It prints the environment, which may hold secrets (env).")];
  const assignmentFindings = operands.slice(0, commandIndex).map(({ text }) => {
    const equalsIndex = text.indexOf("=");
    return analyseAssignment(
      text.slice(0, equalsIndex),
      createLiteralValue(text.slice(equalsIndex + 1)),
      "environment",
    );
  });
  return [
    ...effects,
    ...assignmentFindings,
    { run: operands.slice(commandIndex), altered: commandIndex > 0 },
  ];
};

/**
 * Replaces each word that equals `marker` with `value`. A longer word that contains `marker` becomes an unknown value.
 */
export function substituteMarker(words: ShellValue[], marker: string, value: ShellValue): ShellValue[] {
  return words.map((word) => {
    if (word.text === marker) return value;
    return word.text.includes(marker) ? createUnknownValue(word.text, false) : word;
  });
}

const analyseXargs: ProgramAnalyser = (call) => {
  const parsed = parseOptions(call, { options: "-0rt -nPLI= --null --no-run-if-empty", optionsFirst: true });
  const command = parsed.operands.length > 0 ? parsed.operands : [createLiteralValue("echo")];
  const input = call.readsNames ? createRecursiveGlob("") : createUnknownValue("what xargs reads");
  const markers = getOptionValues(parsed, "-I");
  const dynamicArguments = markers.filter((marker) => marker.kind !== "literal");
  const substitutedCommand = markers.reduce(
    (words, marker) => substituteMarker(words, marker.text, input),
    command,
  );
  // A later `-n` or `-L` overrides `-I`, in which case xargs appends the input.
  const appendsInput = markers.length === 0 || hasOption(parsed, "-n -L");
  return [
    ...parsed.effects,
    ...dynamicArguments.map((marker) => createUnknownArgumentFinding(call, marker)),
    { run: appendsInput ? [...substitutedCommand, input] : substitutedCommand, altered: true },
  ];
};

const analyseShell: ProgramAnalyser = (call) => {
  const parsed = parseOptions(call, { options: "-celux --login --noprofile --norc", optionsFirst: true });
  const [script] = parsed.operands;
  if (!script) return [createUnknownFinding(`It runs whatever it is fed as a script (${call.name}).`)];
  if (!hasOption(parsed, "-c"))
    return [createUnknownFinding(`It runs a script that was not read (${formatExcerpt(script.text)}).`)];
  // After `-c`, an argument that starts with `+` or `-` is another option, and the script is a later argument.
  if (script.kind !== "literal" || /^[+-]/.test(script.text))
    return [createUnknownArgumentFinding(call, script)];
  return [...parsed.effects, { script: script.text }];
};

const analyseSudo: ProgramAnalyser = (call) => [
  ...createAskAnalyser("It runs a command as another user")(call),
  ...createWrapperAnalyser("-EHn -ug=")(call),
];

/** Programs that execute another command. The policy evaluates the wrapped command. */
export const WRAPPER_PROGRAMS: ProgramTable = {
  env: analyseEnv,
  xargs: analyseXargs,
  "sh bash zsh dash": analyseShell,
  timeout: createWrapperAnalyser("-v -sk= --signal= --kill-after= --foreground --preserve-status", 1),
  nice: createWrapperAnalyser("-# -n="),
  time: createWrapperAnalyser("-pv"),
  stdbuf: createWrapperAnalyser("-ioe="),
  command: createConditionalAnalyser(/^-[vV] /, analyseSafeProgram, createWrapperAnalyser("")),
  "sudo doas": analyseSudo,
};
