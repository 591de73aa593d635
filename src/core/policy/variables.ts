import { createUnknownFinding, formatExcerpt, type PolicyFinding, SAFE_READ_FINDING } from "./findings.ts";
import type { ShellValue } from "./shell-value.ts";

const SIMPLE_VALUE_PATTERN = /^[\w.+-]*$/;

/** Environment variables that may be set, each with the values that cannot cause code execution. */
const SAFE_ASSIGNMENT_PATTERNS: [names: RegExp, values: RegExp][] = [
  [
    /^(CI|NODE_ENV|NO_COLOR|FORCE_COLOR|TERM|COLUMNS|LANG|LC_ALL|LC_COLLATE|LC_CTYPE|TZ)$/,
    SIMPLE_VALUE_PATTERN,
  ],
  [/^(GIT_OPTIONAL_LOCKS|GIT_TERMINAL_PROMPT)$/, /^0$/],
  [/^(GIT_)?PAGER$/, /^(cat)?$/],
  [/^(GIT_)?EDITOR$/, /^(true|:)$/],
  [/^GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL|DATE)$/, /^/],
];

/**
 * Matches variable names with no special meaning to a shell or a program. Names that end in `path` are excluded,
 * because zsh ties them to variables such as `PATH`.
 */
export const SCRATCH_VARIABLE_PATTERN =
  /^(?!.*(path|_proxy)$|npm_)[a-z][a-z0-9_]*$|^(FILES?|DIR|ROOT|SRC|DEST|OUT|NAME|MSG|BASE)$/;

/** Matches inherited variables that contain no secret. */
export const PUBLIC_VARIABLE_PATTERN =
  /^([?$#!]|PATH|USER|SHELL|LANG|TERM|CI|NODE_ENV|OSTYPE|RANDOM|VIRTUAL_ENV)$/;

export function analyseAssignment(
  name: string,
  value: ShellValue,
  destination: "shell" | "environment",
): PolicyFinding {
  const isSafeAssignment = SAFE_ASSIGNMENT_PATTERNS.some(
    ([names, values]) => names.test(name) && values.test(value.text),
  );
  if (isSafeAssignment && value.kind === "literal") return SAFE_READ_FINDING;
  if (destination === "shell" && SCRATCH_VARIABLE_PATTERN.test(name)) return SAFE_READ_FINDING;
  return createUnknownFinding(
    `It sets a variable that can change what programs do (${formatExcerpt(name)}).`,
  );
}
