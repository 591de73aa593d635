import { type Dirent, type FSWatcher, readdirSync, realpathSync, watch } from "node:fs";
import { basename, join } from "node:path";
import { isCredentialFile } from "../../core/policy/credential-files.ts";
import { getNoteTitle } from "../../core/text/note-links.ts";
import { getFileVersion, isMarkdownFileName } from "../files/disk.ts";
import type { Home } from "../files/home.ts";
import { listKnowledgeSets } from "../knowledge/knowledge-sets.ts";

/** A file that is indexed independently of any task, or that contains a secret. */
export interface ScannedFile {
  /** Path relative to the home. For a file in a linked vault, the path goes through the symlink. */
  source: string;
  fileVersion: string;
  kind: "note" | "learning" | "document";
  within?: string;
  path: string;
}

/**
 * The home's directories that are scanned. `secrets` is first, because secrets determine what is masked in the other
 * files.
 */
export const SCAN_AREAS = ["secrets", "knowledge", "learnings", "missions", "archive"] as const;
export type ScanArea = (typeof SCAN_AREAS)[number];

const isNote = (path: string) => isMarkdownFileName(getNoteTitle(path));

function tryGetFileVersion(path: string): string | null {
  try {
    return getFileVersion(path);
  } catch {
    return null;
  }
}

/** Scans one area, then watches its directories and calls `onChange` when a rescan is needed. */
export class DirectoryScanner {
  private readonly home: Home;
  private readonly area: ScanArea;
  private readonly onChange: () => void;
  private watchers: FSWatcher[] = [];

  constructor(home: Home, area: ScanArea, onChange: () => void) {
    this.home = home;
    this.area = area;
    this.onChange = onChange;
  }

  scan(): ScannedFile[] {
    const previousWatchers = this.watchers;
    this.watchers = [];
    this.watchDirectory("", (name) => name === this.area);
    const files = this.listAreaFiles();
    for (const watcher of previousWatchers) watcher.close();
    return files;
  }

  private listAreaFiles(): ScannedFile[] {
    switch (this.area) {
      case "secrets":
        return this.listFiles("document", "secrets", () => true);
      case "learnings":
        return this.listFiles("learning", "learnings", isNote);
      case "knowledge":
        this.watchDirectory("knowledge");
        return listKnowledgeSets(this.home).flatMap(({ name }) =>
          this.listFiles("note", `knowledge/${name}`, isNote, name),
        );
      case "missions":
        return this.listMissionDocuments("missions");
      case "archive":
        this.watchDirectory("archive", (name) => name === "missions");
        return this.listMissionDocuments("archive/missions");
    }
  }

  private listMissionDocuments(root: string): ScannedFile[] {
    // Ignore Markdown files here: `LOG.md` is next to the mission directories and is rewritten whenever a mission
    // changes status.
    const entries = this.readAndWatchDirectory(
      root,
      (name) => !name.startsWith(".") && !isMarkdownFileName(name),
    );
    return entries.flatMap((entry) => {
      if (!entry.isDirectory()) return [];
      this.watchDirectory(`${root}/${entry.name}`, (name) => name === "docs");
      return this.listFiles(
        "document",
        `${root}/${entry.name}/docs`,
        (path) => !isCredentialFile(path),
        entry.name,
      );
    });
  }

  private listFiles(
    kind: ScannedFile["kind"],
    directory: string,
    shouldInclude: (path: string) => boolean,
    within?: string,
  ): ScannedFile[] {
    return this.walkDirectory(directory)
      .filter(shouldInclude)
      .flatMap((path) => {
        const source = `${directory}/${path}`;
        const fileVersion = tryGetFileVersion(`${this.home.root}/${source}`);
        const name = kind === "document" ? path : path.slice(0, -".md".length);
        return fileVersion ? { source, fileVersion, kind, within, path: name } : [];
      });
  }

  /**
   * Lists files recursively. Hidden directories such as `.obsidian` are skipped, and symlinks are not followed because
   * they can point anywhere.
   */
  private walkDirectory(directory: string): string[] {
    return this.readAndWatchDirectory(directory).flatMap((entry) => {
      const { name } = entry;
      if (name.startsWith(".") || name === "node_modules") return [];
      if (entry.isFile()) return [name];
      const shouldDescend = entry.isDirectory() && !this.isHome(join(entry.parentPath, name));
      return shouldDescend ? this.walkDirectory(`${directory}/${name}`).map((path) => `${name}/${path}`) : [];
    });
  }

  /** Returns whether `path` is the home. A vault may contain the home, whose worktrees must not be indexed. */
  private isHome(path: string): boolean {
    return basename(path) === basename(this.home.root) && realpathSync(path) === this.home.root;
  }

  private readAndWatchDirectory(directory: string, isRelevant?: (name: string) => boolean): Dirent[] {
    this.watchDirectory(directory, isRelevant);
    try {
      return readdirSync(this.home.resolvePath(directory), { withFileTypes: true });
    } catch {
      return [];
    }
  }

  private watchDirectory(directory: string, isRelevant = (name: string) => !name.startsWith(".")): void {
    try {
      const watcher = watch(
        this.home.resolvePath(directory),
        (_, name) => isRelevant(name ?? "") && this.onChange(),
      );
      this.watchers.push(watcher.on("error", this.onChange));
    } catch {
      // Either the directory is missing and the parent's watcher reports its creation, or the watch limit was reached
      // and the next periodic scan detects changes.
    }
  }
}
