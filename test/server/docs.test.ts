import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const ROOT_DIRECTORY = join(import.meta.dirname, "../..");
const DOCS_PAGES = globSync("docs/**/*.md", { cwd: ROOT_DIRECTORY }).sort();
const ALL_PAGES = ["README.md", "CHANGELOG.md", ...DOCS_PAGES];

/** Returns the Markdown of `page` without its fenced code blocks. */
function readProse(page: string): string {
  return readFileSync(join(ROOT_DIRECTORY, page), "utf8").replace(/^ *```.*?^ *```$/gms, "");
}

/** Returns the anchors that GitHub generates for the headings of `page`. A repeated anchor gets a numeric suffix. */
function listAnchors(page: string): string[] {
  const occurrenceCounts = new Map<string, number>();
  return [...readProse(page).matchAll(/^#+ (.+)$/gm)].map(([, heading = ""]) => {
    const anchor = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    const occurrenceCount = occurrenceCounts.get(anchor) ?? 0;
    occurrenceCounts.set(anchor, occurrenceCount + 1);
    return occurrenceCount === 0 ? anchor : `${anchor}-${occurrenceCount}`;
  });
}

/** Returns the relative links and images in `page`. Each `path` is relative to `ROOT_DIRECTORY`. */
function listRelativeLinks(page: string) {
  const textOutsideCode = readProse(page).replace(/`[^`\n]*`/g, "");
  return [...textOutsideCode.matchAll(/\]\(([^)\s]+)[^)]*\)/g)]
    .map(([, target = ""]) => target)
    .filter((target) => !URL.canParse(target))
    .map((target) => {
      const [file, anchor] = target.split("#");
      const path = file ? join(dirname(page), file) : page;
      return { target, path, anchor };
    });
}

test.each(ALL_PAGES)("every relative link and anchor in %s resolves", (page) => {
  const brokenLinks = listRelativeLinks(page).filter(
    ({ path, anchor }) =>
      !existsSync(join(ROOT_DIRECTORY, path)) ||
      (anchor !== undefined && !listAnchors(path).includes(anchor)),
  );
  expect(brokenLinks.map(({ target }) => target)).toEqual([]);
});

test("the README links to every docs page", () => {
  const linkedPaths = listRelativeLinks("README.md").map(({ path }) => path);
  expect(DOCS_PAGES).not.toEqual([]);
  expect(DOCS_PAGES.filter((page) => !linkedPaths.includes(page))).toEqual([]);
});
