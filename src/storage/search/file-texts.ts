/** Extracts the searchable text of a note, a learning or a mission document. */
import { statSync } from "node:fs";
import { getNoteTitle, parseNoteLinks, stripNoteComments } from "../../core/text/note-links.ts";
import { MAX_FILE_BYTES } from "../files/disk.ts";
import type { Home } from "../files/home.ts";
import { parseNote, readTextWithFallbackEncoding } from "../knowledge/note-file.ts";
import type { NoteEntry } from "../knowledge/vault.ts";
import type { ScannedFile } from "./directory-scanner.ts";
import type { SearchDocument } from "./document-index.ts";

/**
 * Returns an empty array for an unreadable file or a binary note. A binary or oversized mission document is indexed by
 * name only.
 */
export function readSearchDocuments(
  home: Home,
  { source, kind, within, path }: ScannedFile,
): SearchDocument[] {
  try {
    const file = home.resolvePath(source);
    const { size, mtime } = statSync(file);
    const text = size > MAX_FILE_BYTES ? null : readTextWithFallbackEncoding(file);
    const commonFields = { kind, within, path, at: mtime.toISOString() };
    if (kind === "document") return [{ ...commonFields, title: path, body: text ?? "" }];
    if (text === null) return [];
    const { head, getValues, body } = parseNote(text);
    if (kind === "learning") {
      const num = Number(getValues("source")[0]?.slice(2)) || undefined;
      // A retired learning is indexed without a project, which excludes it from every agent's searches.
      const isRetired = getValues("retired").some((value) => !/^(false|no|off)$/i.test(value));
      return [{ ...commonFields, body, num, project: isRetired ? undefined : getValues("project")[0] }];
    }
    const entry: NoteEntry = {
      note: path,
      aliases: getValues("aliases", "alias"),
      tags: getValues("tags", "tag").map((tag) => tag.replace(/^#/, "")),
      targets: [...new Set(parseNoteLinks(`${head}\n${body}`).map(({ target }) => target))],
    };
    const title = [getNoteTitle(path), ...getValues("title"), ...entry.aliases, ...entry.tags].join(", ");
    return [{ ...commonFields, title, body: stripNoteComments(body), entry }];
  } catch {
    return [];
  }
}
