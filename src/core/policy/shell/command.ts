import type { Assignment, Command } from "unbash";
import { createUnknownFinding, formatExcerpt } from "../findings.ts";
import { createLiteralValue, createUnknownValue, type ShellValue } from "../shell-value.ts";
import { analyseAssignment, SCRATCH_VARIABLE_PATTERN } from "../variables.ts";
import { analyseProgramCall, enterDirectory } from "./effects.ts";
import { applyRedirects } from "./redirects.ts";
import { createOutcome, type ShellAnalysis, type ShellOutcome, type ShellScope } from "./scope.ts";
import { expandSingleValue, expandWord } from "./words.ts";

/** Analyses one simple command, which can change the shell's working directory and variables. */
export function analyseSimpleCommand(
  command: Command,
  scope: ShellScope,
  analysis: ShellAnalysis,
): ShellOutcome {
  const assignments = command.prefix.filter((part) => part.type === "Assignment");
  if (hasWordsAfterCombinedRedirect(command)) {
    analysis.findings.push(
      createUnknownFinding("It has words after &>, which some shells run as another command."),
    );
  }
  if (!command.name) {
    const assignedScope = assignments.reduce(
      (currentScope, nextAssignment) => applyAssignment(nextAssignment, "shell", currentScope, analysis),
      scope,
    );
    // Shells disagree on whether redirections use the newly assigned values, so both scopes are analysed.
    for (const visibleScope of new Set([scope, assignedScope]))
      applyRedirects(command.redirects, visibleScope, analysis);
    return command.redirects.length > 0 ? createOutcome(scope, assignedScope) : createOutcome(assignedScope);
  }

  const { streams } = applyRedirects(command.redirects, scope, analysis);
  const prefixedScope = assignments.reduce(
    (currentScope, nextAssignment) => applyAssignment(nextAssignment, "environment", currentScope, analysis),
    scope,
  );
  if (command.name.text === "export" && command.args.length > 0) {
    const exportedScope = command.args.reduce((currentScope, argument) => {
      if (argument.type === "Assignment")
        return applyAssignment(argument, "environment", currentScope, analysis);
      analysis.findings.push(
        analyseAssignment(argument.text, createUnknownValue(argument.text), "environment"),
      );
      return currentScope;
    }, prefixedScope);
    return createOutcome(scope, exportedScope);
  }

  const words = [command.name, ...command.args].flatMap((word) =>
    word.type === "Word" ? expandWord(word, scope, analysis) : [createUnknownValue(word.text)],
  );
  if (command.name.text === "cd")
    return { passed: [analyseCd(words.slice(1), scope, analysis)], failed: [scope] };
  analyseProgramCall(words, { ...scope, streams, altered: prefixedScope.altered }, analysis);
  return createOutcome(scope);
}

function hasWordsAfterCombinedRedirect(command: Command): boolean {
  const end = (command.args.at(-1) ?? command.name)?.end ?? 0;
  return command.redirects.some((redirect) => redirect.operator.startsWith("&") && redirect.pos < end);
}

function analyseCd(words: ShellValue[], scope: ShellScope, analysis: ShellAnalysis): ShellScope {
  const [target = createLiteralValue(analysis.context.userHome), ...extraArguments] = words;
  const isSimpleTarget = extraArguments.length === 0 && !/^[-+]/.test(target.text);
  return enterDirectory(isSimpleTarget ? target : createUnknownValue(target.text), scope, analysis);
}

function applyAssignment(
  assignment: Assignment,
  destination: "shell" | "environment",
  scope: ShellScope,
  analysis: ShellAnalysis,
): ShellScope {
  if (assignment.value.type !== "Word" || assignment.index || assignment.append) {
    analysis.findings.push(
      createUnknownFinding(
        `It makes an assignment that is not understood (${formatExcerpt(assignment.text)}).`,
      ),
    );
    return setVariable(assignment.name, createUnknownValue(assignment.text), destination, scope, analysis);
  }
  const value = expandSingleValue(assignment.value, scope, analysis);
  // An assignment does not expand braces or globs, so the stored value differs from the expanded argument.
  const storedValue = value.kind === "glob" ? createUnknownValue(value.text) : value;
  return setVariable(assignment.name, storedValue, destination, scope, analysis);
}

export function setVariable(
  name: string,
  value: ShellValue,
  destination: "shell" | "environment",
  scope: ShellScope,
  analysis: ShellAnalysis,
): ShellScope {
  analysis.consumeSteps(scope.variables.length + 1);
  analysis.findings.push(analyseAssignment(name, value, destination));
  const otherVariables = scope.variables.filter(([otherName]) => otherName !== name);
  // In some shells a per-command assignment persists after the command, so only the values of scratch variables are
  // tracked.
  const storedValue =
    value.kind === "unknown" || !SCRATCH_VARIABLE_PATTERN.test(name)
      ? createUnknownValue(`$${name}`, false)
      : value;
  return { ...scope, variables: [...otherVariables, [name, storedValue]], altered: true };
}
