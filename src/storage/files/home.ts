import { chmodSync, existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { appendLines, ensureDirectory } from "./disk.ts";

const GITIGNORE_PATTERNS = [
  ...["worktrees/", "secrets/", ".cache/"],
  ...["/shadows/", "/kept/", "/adapters/", "/state/", "/worker/", "/server.*", ".*.tmp"],
];

export function expandTilde(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, homedir());
}

/** Resolves the paths of files and directories in a home. */
export class Home {
  readonly root: string;

  constructor(rootPath?: string) {
    const root = resolve(expandTilde(rootPath || process.env.MISSIONCTL_HOME || "~/.missionctl"));
    this.root = existsSync(root) ? realpathSync(root) : root;
  }

  resolvePath(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  getHistoryPath(id: string, ...parts: string[]): string {
    return this.resolvePath("history", id, ...parts);
  }

  getWorktreePath(id: string): string {
    return this.resolvePath("worktrees", id);
  }

  /** Creates missing directories and `.gitignore` entries, and returns a `Home` whose `root` is the real path. */
  ensureLayout(): Home {
    for (const directory of [
      "tasks",
      "missions",
      "projects",
      "agents",
      "environments",
      "schedules",
      "history",
      "secrets",
      ".cache",
    ]) {
      ensureDirectory(this.resolvePath(directory));
    }
    chmodSync(this.root, 0o700);
    const gitignorePath = this.resolvePath(".gitignore");
    const existingPatterns = existsSync(gitignorePath)
      ? readFileSync(gitignorePath, "utf8").split(/\r?\n/)
      : [];
    const missingPatterns = GITIGNORE_PATTERNS.filter((pattern) => !existingPatterns.includes(pattern));
    if (missingPatterns.length > 0) appendLines(gitignorePath, missingPatterns, { sync: false });
    return new Home(this.root);
  }
}
