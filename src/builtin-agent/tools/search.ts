import { stat } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { createContext, Script } from "node:vm";
import picomatch from "picomatch";
import { z } from "zod";
import { truncateMiddle } from "../../core/text/truncate.ts";
import { readTextFile } from "./files.ts";
import { type AgentTool, defineTool, type ToolWorkspace } from "./tool.ts";

const MAX_MATCH_LENGTH = 300;
const MATCH_TIMEOUT_MS = 1000;

export function createSearchTool({ cwd, outputLimit }: ToolWorkspace): AgentTool {
  return defineTool({
    name: "search",
    description:
      "Find the lines that match a pattern, or list files when there is no pattern. Skips what .gitignore ignores.",
    input: z.object({
      pattern: z.string().optional().describe("A JavaScript regular expression"),
      path: z.string().optional().describe("A folder or a file; the working folder by default"),
      glob: z.string().optional().describe("Only these files, such as *.ts or src/**/*.test.ts"),
      ignoreCase: z.boolean().optional(),
    }),
    prepare(input) {
      const path = resolve(cwd, input.path ?? ".");
      const displayPath = relative(cwd, path) || ".";
      const expression = input.pattern ? new RegExp(input.pattern, input.ignoreCase ? "i" : "") : undefined;
      return {
        display: {
          kind: "search",
          title: expression
            ? `Search ${displayPath} for ${input.pattern}`
            : `List ${input.glob ?? "files"} in ${displayPath}`,
          locations: [{ path }],
          rawInput: { ...input, path },
        },
        async run(signal) {
          const files = (await listFiles(path, input.glob)).map((file) => relative(cwd, file));
          let output = "";
          for await (const line of expression ? findMatchingLines(cwd, files, expression, signal) : files) {
            if (output.length >= outputLimit) return `${output}[There is more. Narrow the search.]`;
            output += `${line}\n`;
          }
          return output || "Nothing found. Files that .gitignore ignores were skipped.";
        },
      };
    },
  });
}

/** Permission covers only `root`, so symlinks are not followed and `glob` only filters the files under `root`. */
async function listFiles(root: string, glob: string | undefined): Promise<string[]> {
  if (!(await stat(root)).isDirectory()) return [root];
  const { globby } = await import("globby");
  const files = await globby("**", {
    cwd: root,
    gitignore: true,
    dot: true,
    followSymbolicLinks: false,
    suppressErrors: true,
    ignore: ["**/.git", "**/.git/**"],
  });
  const matchesGlob = glob ? picomatch(glob, { dot: true, basename: !glob.includes("/") }) : () => true;
  return files
    .filter((file) => matchesGlob(file))
    .sort()
    .map((file) => join(root, file));
}

async function* findMatchingLines(cwd: string, files: string[], expression: RegExp, signal: AbortSignal) {
  // Only a `vm.Script` supports a timeout, and catastrophic backtracking would otherwise block cancellation.
  const script = new Script("match()");
  const context = createContext();
  for (const file of files) {
    signal.throwIfAborted();
    const text = await readTextFile(resolve(cwd, file)).catch(() => undefined);
    if (!text) continue;
    const lines = text.split(/\r?\n/);
    context.match = () => lines.flatMap((line, index) => (expression.test(line) ? [index] : []));
    let matches: number[];
    try {
      matches = script.runInContext(context, { timeout: MATCH_TIMEOUT_MS });
    } catch {
      throw new Error(`The pattern takes too long on ${file}. Simplify it, or narrow the search.`);
    }
    for (const index of matches)
      yield `${file}:${index + 1}: ${truncateMiddle(lines[index] ?? "", MAX_MATCH_LENGTH)}`;
  }
}
