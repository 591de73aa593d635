import { mkdirSync, mkdtempSync, readlinkSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { evaluateAction } from "./evaluate.ts";
import {
  createEditAction,
  createExampleContext,
  createExecuteAction,
  createReadAction,
} from "./examples/index.ts";

function resolvePath(target) {
  try {
    return realpathSync.native(target);
  } catch (error) {
    if (error.code === "ELOOP") throw error;
  }
  const entry = path.join(resolvePath(path.dirname(target)), path.basename(target));
  try {
    return resolvePath(path.resolve(path.dirname(entry), readlinkSync(entry)));
  } catch {
    return entry;
  }
}

const root = realpathSync(mkdtempSync(path.join(tmpdir(), "policy-")));
const worktree = path.join(root, "worktree");
for (const directory of ["outside/deep", "worktree/src/a/b", "worktree/config", "worktree/vendor"]) {
  mkdirSync(path.join(root, directory), { recursive: true });
}
const SYMLINKS = {
  "worktree/out": "../outside/deep",
  "worktree/dangling": "../outside/new.txt",
  "worktree/inner": "src/a/b",
  "worktree/git-link": ".git",
  "worktree/.claude": "config",
  "worktree/loop": "loop",
  "worktree/vendor/out": "../../outside",
  "outside/back": "../worktree/src",
};
for (const [link, target] of Object.entries(SYMLINKS)) symlinkSync(target, path.join(root, link));
afterAll(() => rmSync(root, { recursive: true }));

const context = createExampleContext({ worktree, resolvePath });

test.each([
  createReadAction("inner/a.ts"),
  createEditAction("inner/new/a.ts"),
  createEditAction("../outside/back/a.ts"),
  createExecuteAction("cd inner && touch a"),
  createExecuteAction("mv src lib && cat lib/a/x.ts"),
])("allows a symlink that resolves inside the worktree: %j", (action) => {
  expect(evaluateAction(action, context).verdict).toBe("allow");
});

test.each([
  createReadAction("out/secret"),
  createReadAction("out/../secret"),
  createReadAction("inner/../../secret"),
  createReadAction("loop"),
  createEditAction("dangling"),
  createEditAction("git-link"),
  createEditAction(".claude/settings.json"),
  createEditAction("config/settings.json"),
  createExecuteAction("ls", "out"),
  createExecuteAction("cat out/*"),
  createExecuteAction("cd out && ls"),
  createExecuteAction("cd inner && cd ../.. && ls"),
  createExecuteAction("echo x > dangling"),
  createExecuteAction("echo x > dang*"),
  createExecuteAction("cp src/out vendor/"),
  createExecuteAction("rm ../outside/back"),
  createExecuteAction("mv vendor moved && echo x > moved/out/a"),
  createExecuteAction("cp -r vendor src && cat src/vendor/out/../secret"),
  createExecuteAction("mv vendor a && mv a b && cd b/out && ls"),
  createExecuteAction("(sleep 1; cat moved/out/secret) & mv vendor moved"),
  createExecuteAction("mv vend* src && cat src/vendor/out/secret"),
])("asks if a symlink resolves to a guarded or outside path: %j", (action) => {
  expect(evaluateAction(action, context).verdict).toBe("ask");
});

test("reports the resolved path of a write through a symlink", () => {
  expect(evaluateAction(createExecuteAction("touch out/a dangling"), context).writesOutside).toEqual([
    path.join(root, "outside/deep/a"),
    path.join(root, "outside/new.txt"),
  ]);
});

test("a rule does not cover a symlink target outside its path", () => {
  const rules = ["run in out: npm test", "read: vendor/"];
  expect(evaluateAction(createExecuteAction("npm test", "out"), { ...context, rules }).verdict).toBe("ask");
  expect(evaluateAction(createReadAction("vendor/out/secret"), { ...context, rules }).verdict).toBe("ask");
});
