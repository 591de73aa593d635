/** Holds the imports of `src/` to the layout in docs/architecture.md. Type-only and dynamic imports count. */
import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

/** A file may import only from its own layer and from later ones. */
const LAYERS = [
  "cli",
  "web",
  "demo",
  "server",
  "features",
  "engine",
  "runner",
  "agents",
  "builtin-agent",
  "integrations",
  "sandbox",
  "git",
  "storage",
  "contract",
  "core",
];

const sourceFiles = globSync("*/**/*.{ts,tsx}", { cwd: import.meta.dirname }).filter(
  (file) => !/\.test\.ts$|test-support|vite\.config/.test(file),
);

const imports = sourceFiles.flatMap((file) => {
  const source = readFileSync(join(import.meta.dirname, file), "utf8");
  return [...source.matchAll(/(?:from |import\(\s*|^import )"([^"]+)"/gm)].map(([, specifier]) => ({
    file,
    specifier,
    target: specifier.startsWith(".") ? join(dirname(file), specifier) : null,
  }));
});
const localImports = imports.filter(({ target }) => target && !target.startsWith(".."));

const getLayerIndex = (path) => LAYERS.indexOf(path.split("/")[0]);

/**
 * Returns the cycles among the children of each directory, each as a list of imports. An import links the two children
 * of the deepest directory that contains both files, so any cycle between files appears as a cycle at some level.
 */
function findCycles(fileImports) {
  const graph = new Map();
  for (const { file, target } of fileImports) {
    const [fileParts, targetParts] = [file.split("/"), target.split("/")];
    const depth = fileParts.findIndex((part, index) => part !== targetParts[index]) + 1;
    const [from, to] = [fileParts, targetParts].map((parts) => parts.slice(0, depth).join("/"));
    graph.getOrInsert(from, new Map()).getOrInsert(to, `${file} -> ${target}`);
  }
  const cycles = [];
  const visited = new Set();
  function visit(node, path) {
    const startIndex = path.findIndex((step) => step.node === node);
    if (startIndex >= 0) cycles.push(path.slice(startIndex).map((step) => step.description));
    if (visited.has(node)) return;
    visited.add(node);
    for (const [next, description] of graph.get(node) ?? []) visit(next, [...path, { node, description }]);
  }
  for (const node of graph.keys()) visit(node, []);
  return cycles;
}

test.each([
  ["two files", ["a/x.ts a/y.ts", "a/y.ts a/x.ts"], 1],
  ["two directories, through unrelated files", ["a/b/x.ts a/c/y.ts", "a/c/z.ts a/b/w.ts"], 1],
  ["a file and a sibling directory", ["a/x.ts a/b/y.ts", "a/b/z.ts a/x.ts"], 1],
  ["a diamond", ["a/w.ts a/x.ts", "a/w.ts a/y.ts", "a/x.ts a/z.ts", "a/y.ts a/z.ts"], 0],
])("the cycle check judges %s", (_, pairs, expectedCount) => {
  const fileImports = pairs.map((pair) => pair.split(" ")).map(([file, target]) => ({ file, target }));
  expect(findCycles(fileImports)).toHaveLength(expectedCount);
});

test("no import cycle exists between files, or between the directories at any level", () => {
  expect(localImports.length).toBeGreaterThan(sourceFiles.length);
  expect(findCycles(localImports)).toEqual([]);
});

test("imports point down the layers, so the engine imports no feature", () => {
  expect(sourceFiles.filter((file) => getLayerIndex(file) < 0)).toEqual([]);
  expect(localImports.filter(({ file, target }) => getLayerIndex(target) < getLayerIndex(file))).toEqual([]);
});

test("the web app imports only the contract and the core", () => {
  const webImports = localImports.filter(({ file }) => file.startsWith("web/"));
  expect(webImports.filter(({ target }) => !/^(web|contract|core)\//.test(target))).toEqual([]);
});

test("only the server imports the whole engine, and only the composition root imports features", () => {
  const engineImports = localImports.filter(({ target }) => target === "engine/engine.ts");
  expect(engineImports.filter(({ file }) => !file.startsWith("server/"))).toEqual([]);
  const featureImports = localImports.filter(
    ({ file, target }) => target.startsWith("features/") && !file.startsWith("features/"),
  );
  expect(featureImports.filter(({ file }) => file !== "server/application.ts")).toEqual([]);
});

test("the core touches no disk, process or network", () => {
  const coreImports = imports.filter(({ file }) => file.startsWith("core/"));
  expect(coreImports.filter(({ specifier }) => /^node:(?!path)/.test(specifier))).toEqual([]);
});
