import path from "node:path";
import {
  endsWithWildcard,
  parseCommandPrefix,
  RUN_RULE_PATTERN,
  WORKTREE_PLACEHOLDER,
} from "./command-rules.ts";
import { formatExcerpt } from "./findings.ts";

const RULE_KIND_PATTERN = /^(run(?: in [^:]+)?|read|edit|fetch|push):(.*)$/s;

/** Returns a message that quotes `rule` and names the cause if `rule` is invalid, otherwise null. */
export function validateRule(rule: string): string | null {
  const cause = findRuleError(rule.trim());
  return cause && `The rule "${formatExcerpt(rule.trim())}" is invalid: ${cause}.`;
}

function findRuleError(rule: string): string | null {
  const [, kind, value = ""] = RULE_KIND_PATTERN.exec(rule) ?? [];
  if (!kind)
    return 'its kind is unknown; expected "run:", "run in DIRECTORY:", "read:", "edit:", "fetch:" or "push:"';
  if (value === "") return `the value after "${kind}:" is empty`;
  if (/[\n\r\u2028\u2029]/.test(rule)) return "it contains a line break";
  if (kind.startsWith("run") && value.startsWith(" ")) return findRunRuleError(rule);
  if (!/^ \S/.test(value)) return `"${kind}:" must be followed by exactly one space`;
  if (value.includes("*")) {
    const hint = kind === "read" || kind === "edit" ? '; end a path with "/" to cover a directory' : "";
    return `"*" is a wildcard only as the last word of a "run:" rule${hint}`;
  }
  return kind === "fetch" ? findOriginError(value.trim()) : null;
}

function findRunRuleError(rule: string): string | null {
  const [, directory = ".", script = ""] = RUN_RULE_PATTERN.exec(rule) ?? [];
  if (directory.includes("*"))
    return '"*" is not a wildcard in the directory; add one rule for each directory';
  if (path.normalize(directory).split(path.sep)[0] === "..") return "the directory is outside the worktree";
  if (/^\s*[\w./-]*\*/.test(script))
    return '"*" is not a wildcard in the program name; write the name, a space and "*", as in "run: pytest *"';
  if (script.endsWith(":*")) return '":*" is not a wildcard; end the rule with a space and "*"';
  if (
    endsWithWildcard(script) &&
    !parseCommandPrefix(script.replaceAll(WORKTREE_PLACEHOLDER, "/worktree"), "/")
  )
    return 'a trailing "*" must follow one command with literal words that does not change shell state; write "./*" for a glob';
  return null;
}

function findOriginError(value: string): string | null {
  const origin = /^https?:\/\//i.test(value) ? URL.parse(value)?.origin : undefined;
  if (origin === value) return null;
  return `the value must be an HTTP or HTTPS origin with no path, such as "${origin ?? "https://example.com"}"`;
}
