/**
 * Durable file writes. They are deliberately synchronous: a command reads, decides and writes without interleaving with
 * another command, so the store needs no locks.
 */
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";

/** An error in a file's content that the user must fix. `line` is 1-based. */
export class FileError extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

export const MAX_FILE_BYTES = 4_000_000;

export function getErrorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

function formatFileVersion(stats: fs.Stats): string {
  return `${stats.ino}:${stats.size}:${stats.mtimeMs}`;
}

/**
 * Returns a version string (inode, size and mtime) that changes on every write, or null if `path` is not an existing
 * file.
 */
export function getFileVersion(path: string): string | null {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? formatFileVersion(stats) : null;
  } catch (error) {
    if (getErrorCode(error) === "ENOTDIR") return null;
    throw error;
  }
}

export function listDirectory(path: string): string[] {
  return fs.existsSync(path) ? fs.readdirSync(path) : [];
}

/** Returns whether `name` is a Markdown file name, excluding editors' swap, lock and backup files. */
export function isMarkdownFileName(name: string): boolean {
  return /^[^.#~].*\.md$/i.test(name);
}

const utf8Decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function readTextFile(path: string): string {
  if (fs.statSync(path).size > MAX_FILE_BYTES) {
    throw new FileError(1, "The file is over 4 MB. Move long material into the project and refer to it.");
  }
  const bytes = fs.readFileSync(path);
  try {
    return utf8Decoder.decode(bytes);
  } catch {
    throw new FileError(1, "The file is not UTF-8 text. Save it again as UTF-8.");
  }
}

function withFileDescriptor<Result>(
  path: string,
  flags: string,
  callback: (descriptor: number) => Result,
): Result {
  const descriptor = fs.openSync(path, flags, 0o600);
  try {
    return callback(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Calls `fsync` on a directory, which makes its new or renamed entries durable. */
export function syncDirectory(path: string): void {
  withFileDescriptor(path, "r", fs.fsyncSync);
}

export function ensureDirectory(path: string, { sync } = { sync: true }): void {
  const firstCreatedPath = fs.mkdirSync(path, { recursive: true, mode: 0o700 });
  if (firstCreatedPath && sync) syncDirectory(dirname(firstCreatedPath));
}

export interface StagedFile {
  /**
   * The file version, captured before publishing so that an immediately following external edit is not mistaken for
   * this write.
   */
  version: string;
  /**
   * Atomically renames the file to its target path. Without `sync`, a power failure may restore the old file, intact.
   */
  publish(options?: { sync: boolean }): void;
  discard(): void;
}

/**
 * Writes `content` to a temporary file next to `path`, so that a full disk is detected before the target is modified.
 */
export function stageFile(path: string, content: string | Uint8Array): StagedFile {
  const existingStats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!existingStats) ensureDirectory(dirname(path));
  // If `path` is a symlink, write to its target so that the link is preserved.
  const targetPath =
    existingStats?.isSymbolicLink() && fs.existsSync(path) ? fs.realpathSync.native(path) : path;
  const temporaryPath = join(dirname(targetPath), `.${basename(targetPath).slice(0, 50)}.tmp`);
  const discard = () => fs.rmSync(temporaryPath, { force: true });
  const publish = ({ sync } = { sync: true }) => {
    fs.renameSync(temporaryPath, targetPath);
    if (sync) syncDirectory(dirname(targetPath));
  };
  try {
    return withFileDescriptor(temporaryPath, "w", (descriptor) => {
      fs.writeFileSync(descriptor, content);
      // Set the mtime explicitly: the kernel's file timestamps are too coarse to distinguish this write from an edit
      // just after it.
      fs.futimesSync(descriptor, new Date(), new Date());
      fs.fdatasyncSync(descriptor);
      return { version: formatFileVersion(fs.fstatSync(descriptor)), publish, discard };
    });
  } catch (error) {
    discard();
    throw error;
  }
}

export function writeFile(path: string, content: string | Uint8Array): void {
  stageFile(path, content).publish();
}

export function moveFile(from: string, to: string): void {
  ensureDirectory(dirname(to));
  fs.renameSync(from, to);
  syncDirectory(dirname(to));
}

export function removeFile(path: string): void {
  fs.rmSync(path, { force: true });
  syncDirectory(dirname(path));
}

const NEWLINE_BYTE = 10;

/** Appends all of `lines` or none of them, and returns the byte offset of the first appended line. */
export function appendLines(path: string, lines: string[], options: { sync: boolean }): number {
  ensureDirectory(dirname(path), options);
  return withFileDescriptor(path, "a+", (descriptor) => {
    const { size } = fs.fstatSync(descriptor);
    const lastByte = Buffer.of(NEWLINE_BYTE);
    if (size > 0) fs.readSync(descriptor, lastByte, 0, 1, size - 1);
    // A power failure can leave a partial last line. Terminate that line so that the next line is not joined to it.
    const separator = lastByte[0] === NEWLINE_BYTE ? "" : "\n";
    try {
      fs.writeFileSync(descriptor, separator + lines.map((line) => `${line}\n`).join(""));
      if (options.sync) fs.fdatasyncSync(descriptor);
    } catch (error) {
      fs.ftruncateSync(descriptor, size);
      throw error;
    }
    if (options.sync && size === 0) syncDirectory(dirname(path));
    return size + separator.length;
  });
}

/** Yields the lines before the byte offset `end` in reverse order, each with its starting byte offset. */
export function* readLinesBackwards(path: string, end: number): Generator<{ offset: number; text: string }> {
  if (!fs.existsSync(path)) return;
  const descriptor = fs.openSync(path, "r");
  try {
    let position = Math.min(end, fs.fstatSync(descriptor).size);
    let pending = Buffer.alloc(0);
    while (position > 0) {
      const chunk = Buffer.alloc(Math.min(position, Math.max(65_536, pending.length)));
      position -= chunk.length;
      fs.readSync(descriptor, chunk, 0, chunk.length, position);
      pending = Buffer.concat([chunk, pending]);
      for (
        let newlineIndex = pending.lastIndexOf(NEWLINE_BYTE);
        newlineIndex >= 0;
        newlineIndex = pending.lastIndexOf(NEWLINE_BYTE)
      ) {
        const text = pending.toString("utf8", newlineIndex + 1);
        if (text) yield { offset: position + newlineIndex + 1, text };
        pending = pending.subarray(0, newlineIndex);
      }
    }
    if (pending.length > 0) yield { offset: 0, text: pending.toString() };
  } finally {
    fs.closeSync(descriptor);
  }
}
