import type { FileProblem } from "../../contract/views/server.ts";
import { validateRule } from "../../core/policy/rule-validation.ts";
import { readTextFile } from "../files/disk.ts";

interface ProjectRules {
  file: string;
  rules: string[];
}

/** Keyed by the parsed project, which `DefinitionDirectory` replaces whenever the file changes. */
const problemCache = new WeakMap<ProjectRules, FileProblem[]>();

/** Returns a problem for each invalid rule of `project`. Unlike a parse error, such a problem leaves the file usable. */
export function listRuleProblems(project: ProjectRules): FileProblem[] {
  return problemCache.getOrInsertComputed(project, ({ file, rules }) =>
    rules.flatMap((rule) => {
      const message = validateRule(rule);
      return message ? [{ file, line: findRuleLine(file, rule), message }] : [];
    }),
  );
}

/** Returns the 1-based line of `rule` in `file`. Falls back to the line of the `rules` key, then to line 1. */
function findRuleLine(file: string, rule: string): number {
  try {
    const lines = readTextFile(file).split("\n");
    const keyIndex = Math.max(
      0,
      lines.findIndex((line) => line.startsWith("rules:")),
    );
    const ruleIndex = lines.findIndex(
      (line, index) => index > keyIndex && line.trim().replace(/^-\s+(["']?)(.*)\1$/, "$2") === rule,
    );
    return Math.max(keyIndex, ruleIndex) + 1;
  } catch {
    // `file` was removed after the last sync.
    return 1;
  }
}
