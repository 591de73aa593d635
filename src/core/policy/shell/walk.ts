import type { AndOr, For, If, Pipeline, PipelineNode, Statement, TestExpression } from "unbash";
import { createUnknownFinding } from "../findings.ts";
import { createLiteralValue, type ShellValue } from "../shell-value.ts";
import { analyseSimpleCommand, setVariable } from "./command.ts";
import { analyseProgramCall } from "./effects.ts";
import { getFileListStageFlags } from "./listings.ts";
import { applyRedirects } from "./redirects.ts";
import {
  createOutcome,
  deduplicateScopes,
  listOutcomeScopes,
  type ShellAnalysis,
  type ShellOutcome,
  type ShellScope,
} from "./scope.ts";
import { expandSingleValue, expandWord } from "./words.ts";

/** Analyses every branch of `list`, starting from each of `scopes`. */
export function analyseStatements(
  list: { commands: readonly Statement[] },
  scopes: ShellScope[],
  analysis: ShellAnalysis,
): ShellOutcome {
  let outcome = createOutcome(...scopes);
  for (const statement of list.commands) {
    const previousScopes = listOutcomeScopes(outcome);
    outcome = analyseNodeInScopes(statement.command, previousScopes, analysis);
    if (statement.background) outcome = createOutcome(...previousScopes);
  }
  return outcome;
}

function analyseNodeInScopes(
  node: PipelineNode | AndOr,
  scopes: ShellScope[],
  analysis: ShellAnalysis,
): ShellOutcome {
  return mergeOutcomes(scopes.map((scope) => analyseNode(node, scope, analysis)));
}

function mergeOutcomes(outcomes: ShellOutcome[]): ShellOutcome {
  return {
    passed: deduplicateScopes(outcomes.flatMap((outcome) => outcome.passed)),
    failed: deduplicateScopes(outcomes.flatMap((outcome) => outcome.failed)),
  };
}

function analyseNode(node: PipelineNode | AndOr, scope: ShellScope, analysis: ShellAnalysis): ShellOutcome {
  analysis.consumeSteps(
    scope.variables.reduce((sum, [, value]) => sum + Math.ceil(value.text.length / 100), 1),
  );
  switch (node.type) {
    case "Command":
      return analyseSimpleCommand(node, scope, analysis);
    case "AndOr":
      return analyseAndOrList(node, scope, analysis);
    case "Pipeline":
      return analysePipeline(node, scope, analysis);
    case "BraceGroup":
      return analyseStatements(node.body, [scope], analysis);
    case "Subshell":
      analyseStatements(node.body, [scope], analysis);
      return createOutcome(scope);
    case "Redirected":
      return withPreviousScope(
        analyseNode(node.command, applyRedirects(node.redirects, scope, analysis), analysis),
        scope,
      );
    case "If":
      return analyseIf(node, scope, analysis);
    case "For":
      return analyseFor(node, scope, analysis);
    case "While":
      return iterateToFixedPoint([scope], (scopes) => {
        const conditionScopes = listOutcomeScopes(analyseStatements(node.clause, scopes, analysis));
        return [
          ...conditionScopes,
          ...listOutcomeScopes(analyseStatements(node.body, conditionScopes, analysis)),
        ];
      });
    case "TestCommand":
      for (const test of listConjuncts(node.expression)) {
        analyseProgramCall(
          [createLiteralValue("test"), ...toTestArguments(test, scope, analysis)],
          scope,
          analysis,
        );
      }
      return createOutcome(scope);
    default:
      analysis.findings.push(
        createUnknownFinding(`It uses shell syntax that is not understood (${SYNTAX_LABELS[node.type]}).`),
      );
      return createOutcome(scope);
  }
}

const SYNTAX_LABELS = {
  ArithmeticCommand: "arithmetic",
  ArithmeticFor: "arithmetic",
  Case: "case",
  Coproc: "coproc",
  Function: "a function",
  Select: "select",
};

/** Adds `previousScope` to `outcome`, for a command that may or may not have changed the shell's state. */
function withPreviousScope(outcome: ShellOutcome, previousScope: ShellScope): ShellOutcome {
  return createOutcome(
    previousScope,
    ...listOutcomeScopes(outcome).map((nextScope) => ({ ...nextScope, streams: previousScope.streams })),
  );
}

function analyseAndOrList(chain: AndOr, scope: ShellScope, analysis: ShellAnalysis): ShellOutcome {
  let outcome: ShellOutcome = { passed: [scope], failed: [] };
  for (const [index, command] of chain.commands.entries()) {
    const runsOnFailure = chain.operators[index - 1] === "||";
    const skipped = runsOnFailure ? { ...outcome, failed: [] } : { ...outcome, passed: [] };
    outcome = mergeOutcomes([
      skipped,
      analyseNodeInScopes(command, runsOnFailure ? outcome.failed : outcome.passed, analysis),
    ]);
  }
  return outcome;
}

function analysePipeline(pipeline: Pipeline, scope: ShellScope, analysis: ShellAnalysis): ShellOutcome {
  let outcome = createOutcome(scope);
  const fileListFlags = getFileListStageFlags(pipeline);
  for (const [index, command] of pipeline.commands.entries()) {
    const inputStreams = fileListFlags[index - 1] && command.type === "Command" ? "names" : "redirected";
    outcome = analyseNode(command, index === 0 ? scope : { ...scope, streams: inputStreams }, analysis);
  }
  // Zsh runs the last stage in the shell itself, and bash does not.
  return withPreviousScope(outcome, scope);
}

function analyseIf(node: If, scope: ShellScope, analysis: ShellAnalysis): ShellOutcome {
  const branches: ShellOutcome[] = [];
  let remainingScopes = [scope];
  for (const branch of [node, ...node.elif]) {
    const conditionOutcome = analyseStatements(branch.clause, remainingScopes, analysis);
    branches.push(analyseStatements(branch.then, conditionOutcome.passed, analysis));
    remainingScopes = conditionOutcome.failed;
  }
  return mergeOutcomes([
    ...branches,
    analyseStatements(node.else ?? { commands: [] }, remainingScopes, analysis),
  ]);
}

function analyseFor(loop: For, scope: ShellScope, analysis: ShellAnalysis): ShellOutcome {
  if (!loop.wordlist?.length) {
    analysis.findings.push(createUnknownFinding("It loops over values that are only known when it runs."));
    return createOutcome(scope);
  }
  let scopes = [scope];
  for (const value of loop.wordlist.flatMap((word) => expandWord(word, scope, analysis))) {
    const analyseIteration = (previousScopes: ShellScope[]) => {
      const boundScopes = previousScopes.map((currentScope) =>
        setVariable(loop.name.value, value, "shell", currentScope, analysis),
      );
      return listOutcomeScopes(analyseStatements(loop.body, boundScopes, analysis));
    };
    scopes = value.isVariadic
      ? listOutcomeScopes(iterateToFixedPoint(scopes, analyseIteration))
      : analyseIteration(scopes);
  }
  return createOutcome(...scopes);
}

/** Repeats `analyseIteration` until it yields no new scope. A loop that does not converge exceeds the step limit. */
function iterateToFixedPoint(
  initialScopes: ShellScope[],
  analyseIteration: (scopes: ShellScope[]) => ShellScope[],
): ShellOutcome {
  let seenScopes = deduplicateScopes(initialScopes);
  for (let newScopes = seenScopes; newScopes.length > 0;) {
    const allScopes = deduplicateScopes([...seenScopes, ...analyseIteration(newScopes)]);
    newScopes = allScopes.slice(seenScopes.length);
    seenScopes = allScopes;
  }
  return createOutcome(...seenScopes);
}

/** Splits `test` at `&&` only. POSIX `sh` has no `[[`, and would run the right operand of `||` as a command. */
function listConjuncts(test: TestExpression): readonly TestExpression[] {
  return test.type === "TestLogical" && test.operator === "&&" ? test.operands : [test];
}

/** Returns the arguments of the `test` builtin that are equivalent to a simple `[[ ]]` expression. */
function toTestArguments(test: TestExpression, scope: ShellScope, analysis: ShellAnalysis): ShellValue[] {
  if (test.type === "TestNot") return toTestArguments(test.operand, scope, analysis);
  if (test.type === "TestUnary")
    return [createLiteralValue(test.operator), expandSingleValue(test.operand, scope, analysis)];
  // Numeric comparisons in `[[ ]]` evaluate arithmetic, which can execute commands.
  if (test.type === "TestBinary" && /^[=!]?=$/.test(test.operator)) {
    const expandOperand = (word: typeof test.left) => ({
      ...expandSingleValue(word, scope, analysis),
      isVariadic: false,
    });
    return [expandOperand(test.left), createLiteralValue("="), expandOperand(test.right)];
  }
  analysis.findings.push(createUnknownFinding("It uses a [[ ]] test that is not understood."));
  return [];
}
