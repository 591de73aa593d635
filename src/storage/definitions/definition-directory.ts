import { existsSync } from "node:fs";
import type { FileProblem } from "../../contract/views/server.ts";
import type { EventBus, Topic } from "../../core/async/event-bus.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import {
  FileError,
  getFileVersion,
  isMarkdownFileName,
  listDirectory,
  readTextFile,
  removeFile,
  writeFile,
} from "../files/disk.ts";
import type { Home } from "../files/home.ts";
import { createFrontmatterCodec, type FrontmatterFormat } from "../formats/frontmatter.ts";

export type NamedDefinition<Frontmatter> = Frontmatter & { name: string; file: string; body: string };

export function toFileProblem(file: string, error: unknown): FileProblem {
  return { file, line: error instanceof FileError ? error.line : 1, message: getErrorMessage(error) };
}

interface DefinitionEntry<Frontmatter> {
  fileVersion: string | null;
  /** The last successfully parsed value, so that a syntax error does not remove a definition that tasks reference. */
  value: NamedDefinition<Frontmatter> | null;
  problem: FileProblem | null;
}

const MAX_EAGER_SYNC_FILE_COUNT = 50;

/** A directory of NAME.md definition files, all cached in memory. */
export class DefinitionDirectory<Frontmatter extends object> {
  readonly directory: string;
  /** Published after a file was added, changed or removed. */
  readonly changes: Topic;
  private readonly frontmatterCodec;
  private entries = new Map<string, DefinitionEntry<Frontmatter>>();

  constructor(home: Home, directory: string, format: FrontmatterFormat<Frontmatter>, bus: EventBus) {
    this.changes = bus.createTopic();
    this.directory = home.resolvePath(directory);
    this.frontmatterCodec = createFrontmatterCodec(format);
    this.sync();
  }

  /**
   * Whether there are few enough files to call `sync()` before every write. Some directories, such as learnings, grow
   * large.
   */
  get isSmall(): boolean {
    return this.entries.size <= MAX_EAGER_SYNC_FILE_COUNT;
  }

  get(name: string | null): NamedDefinition<Frontmatter> | null {
    return this.entries.get(name ?? "")?.value ?? null;
  }

  list(): NamedDefinition<Frontmatter>[] {
    return [...this.entries.values()].flatMap((entry) => entry.value ?? []);
  }

  listNames(): string[] {
    return this.list().map((value) => value.name);
  }

  /** Returns whether `name` is in use, including by a file that does not parse or whose name differs only in case. */
  isNameTaken(name: string): boolean {
    return [...this.entries.keys()].some((existingName) => existingName.toLowerCase() === name.toLowerCase());
  }

  findProblem(name: string | null): FileProblem | null {
    return this.entries.get(name ?? "")?.problem ?? null;
  }

  listProblems(): FileProblem[] {
    return [...this.entries.values()].flatMap((entry) => entry.problem ?? []);
  }

  sync(): void {
    const previousEntries = this.entries;
    this.entries = new Map();
    for (const fileName of listDirectory(this.directory).filter(isMarkdownFileName).sort()) {
      const name = fileName.slice(0, -".md".length);
      this.entries.set(
        name,
        this.readEntry(name, `${this.directory}/${fileName}`, previousEntries.get(name)),
      );
    }
    const isUnchanged = [...this.entries].every(([name, entry]) => previousEntries.get(name) === entry);
    if (!isUnchanged || previousEntries.size !== this.entries.size) this.changes.publish();
  }

  save(name: string, changes: Partial<Frontmatter>, body?: string): NamedDefinition<Frontmatter> {
    this.syncFile(name);
    const { problem, value } = this.entries.get(name) ?? {};
    if (problem)
      throw new DomainError(
        "refused",
        `Mend ${problem.file} first. Line ${problem.line}: ${problem.message}`,
      );
    const file = value?.file ?? `${this.directory}/${name}.md`;
    const editBody = body === undefined ? undefined : () => (body.trim() ? `\n${body.trim()}\n` : "");
    writeFile(
      file,
      this.frontmatterCodec.patch(existsSync(file) ? readTextFile(file) : "", changes, editBody),
    );
    this.syncFile(name);
    const saved = this.get(name);
    if (!saved) throw new DomainError("failed", `${file} was written but cannot be read back.`);
    return saved;
  }

  remove(name: string): void {
    removeFile(this.get(name)?.file ?? `${this.directory}/${name}.md`);
    this.sync();
  }

  /**
   * Reloads the file for `name`. If the file was added or removed, the order changes, so the entire directory is
   * reloaded.
   */
  private syncFile(name: string): void {
    const cachedEntry = this.entries.get(name);
    const file = cachedEntry?.value?.file;
    if (!file || !existsSync(file)) {
      this.sync();
      return;
    }
    const entry = this.readEntry(name, file, cachedEntry);
    this.entries.set(name, entry);
    if (entry !== cachedEntry) this.changes.publish();
  }

  private readEntry(
    name: string,
    file: string,
    cachedEntry: DefinitionEntry<Frontmatter> | undefined,
  ): DefinitionEntry<Frontmatter> {
    const fileVersion = getFileVersion(file);
    if (cachedEntry?.fileVersion === fileVersion) return cachedEntry;
    try {
      const { head, body } = this.frontmatterCodec.parse(readTextFile(file));
      return { fileVersion, value: { ...head, name, file, body: body.trim() }, problem: null };
    } catch (error) {
      return { fileVersion, value: cachedEntry?.value ?? null, problem: toFileProblem(file, error) };
    }
  }
}
