import { createRiskyWriteFinding, SAFE_READ_FINDING } from "../findings.ts";
import { createLiteralValue, createRecursiveGlob, type ShellValue } from "../shell-value.ts";
import {
  createAccessEffects,
  createUnknownArgumentFinding,
  type ProgramAnalyser,
  type ProgramEffect,
} from "./effect.ts";
import { substituteMarker } from "./wrappers.ts";

const FLAG_PATTERN =
  /^([!(),]|-(not|a|and|o|or|print0?|ls|prune|quit|empty|depth|xdev|true|false|executable|readable))$/;
const TEXT_OPTION_PATTERN =
  /^-(i?(name|path|regex|wholename)|regextype|type|m(in|ax)depth|size|perm|[acm](time|min)|newermt|user|printf)$/;

export const analyseFind: ProgramAnalyser = (call) => {
  const expressionIndex = call.args.findIndex((argument) => /^(-|[!(]$)/.test(argument.text));
  const pathArguments = expressionIndex < 0 ? call.args : call.args.slice(0, expressionIndex);
  const startPaths = pathArguments.length > 0 ? pathArguments : [createLiteralValue(".")];
  const remainingArgs = call.args.slice(pathArguments.length);
  const effects: ProgramEffect[] = [SAFE_READ_FINDING, ...createAccessEffects("read", startPaths)];
  const reportUnknownArgument = (argument: ShellValue) =>
    effects.push(createUnknownArgumentFinding(call, argument));
  startPaths
    .filter((startPath) => startPath.kind !== "literal" && startPath.stem === "")
    .forEach(reportUnknownArgument);

  for (let argument = remainingArgs.shift(); argument; argument = remainingArgs.shift()) {
    const primary = argument.kind === "literal" ? argument.text : "";
    if (TEXT_OPTION_PATTERN.test(primary)) {
      const value = remainingArgs.shift();
      if (value?.isVariadic) reportUnknownArgument(value);
    } else if (primary === "-newer") {
      const files = remainingArgs.splice(0, 1);
      files.filter((file) => file.isVariadic).forEach(reportUnknownArgument);
      effects.push(...createAccessEffects("read", files));
    } else if (primary === "-exec") {
      const command = consumeExecCommand(remainingArgs);
      // An argument that expands to `;` would terminate the `-exec` command early.
      command.filter((word) => word.kind !== "literal").forEach(reportUnknownArgument);
      effects.push({ run: substituteMarker(command, "{}", createRecursiveGlob("./")), altered: true });
    } else if (primary === "-delete") {
      effects.push(
        createRiskyWriteFinding("It deletes every file that a search finds (find -delete)."),
        ...createAccessEffects("write", startPaths),
      );
    } else if (/^-f(print[0f]?|ls)$/.test(primary)) {
      reportUnknownArgument(argument);
      effects.push(...createAccessEffects("write", remainingArgs.splice(0, 1)));
    } else if (!FLAG_PATTERN.test(primary)) {
      reportUnknownArgument(argument);
    }
  }
  return effects;
};

function consumeExecCommand(remainingArgs: ShellValue[]): ShellValue[] {
  const end = remainingArgs.findIndex(
    ({ text }, index) => text === ";" || (text === "+" && remainingArgs[index - 1]?.text === "{}"),
  );
  return end < 0 ? remainingArgs.splice(0) : remainingArgs.splice(0, end + 1).slice(0, -1);
}
