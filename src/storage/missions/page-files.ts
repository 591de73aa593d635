/** Reads and writes text files that the user edits in the UI while agents and external editors may also modify them. */
import { basename } from "node:path";
import { DomainError } from "../../core/errors/domain-error.ts";
import { mergeText } from "../../core/task/merge-edits.ts";
import { FileError, getFileVersion, readTextFile, writeFile } from "../files/disk.ts";
import { editPreservingLineEndings, normalizeLineEndings } from "../formats/line-endings.ts";

/** Returns the text of `file` with LF line endings, or null if the file does not exist. */
export function readPageFile(file: string): string | null {
  try {
    return getFileVersion(file) ? normalizeLineEndings(readTextFile(file)) : null;
  } catch (error) {
    throw error instanceof FileError ? new DomainError("refused", `${file}: ${error.message}`) : error;
  }
}

/**
 * Writes `text` to `file`. If `baseText`, the text that the edit started from, is given, concurrent changes to the file
 * are merged in.
 */
export function writePageFile(file: string, text: string, baseText?: string): void {
  const currentText = readPageFile(file);
  const submittedText = normalizeLineEndings(text);
  if (currentText !== null && text === baseText) return;
  const merged =
    baseText === undefined || currentText === null || currentText === submittedText
      ? null
      : mergeText(normalizeLineEndings(baseText), submittedText, currentText);
  if (merged?.isClean === false) {
    throw new DomainError(
      "refused",
      `The same words of ${basename(file)} were changed elsewhere meanwhile. Compare the two, then save again.`,
    );
  }
  // The merge is word-based and drops trailing whitespace, so restore that whitespace.
  const newText =
    merged && merged.text !== submittedText
      ? merged.text.trimEnd() + submittedText.slice(submittedText.trimEnd().length)
      : submittedText;
  if (newText !== currentText)
    writeFile(
      file,
      editPreservingLineEndings(currentText === null ? "" : readTextFile(file), () => newText),
    );
}
