import type { NoteView } from "../../contract/operations/search.ts";
import { extractNoteSection, getNoteTitle, parseNoteLinks, stripMarkup } from "../../core/text/note-links.ts";
import { buildFtsQuery, type SearchPhrase } from "../../core/text/search-text.ts";
import type { IndexDatabase } from "../index/database.ts";
import { type NoteEntry, Vault } from "../knowledge/vault.ts";

const MAX_RELEVANT_NOTE_COUNT = 5;
/** A note that scores below this fraction of the best score is treated as a coincidental match. */
const MIN_RELATIVE_SCORE = 0.2;
const MAX_NEIGHBOUR_COUNT = 20;
const MAX_LINK_CONTEXT_LENGTH = 90;

export interface SelectedNote {
  note: string;
  text: string;
  /** For a note included only as a neighbour, the relevant note that it is linked with. Otherwise null. */
  beside: string | null;
}

/** Queries over the notes of knowledge sets. */
export class NoteQueries {
  private readonly database: IndexDatabase;
  private readonly vaults = new Map<string, Vault>();

  constructor(database: IndexDatabase) {
    this.database = database;
  }

  clearCache(): void {
    this.vaults.clear();
  }

  list(set: string, { limit, offset }: { limit: number; offset: number }) {
    const vault = this.getVault(set);
    const items = [...vault.entries.keys()].slice(offset, offset + limit).map((note) => ({
      note,
      links: vault.listLinks(note).length,
      backlinks: vault.listBacklinks(note).length,
    }));
    return { items, total: vault.entries.size };
  }

  buildGraph(set: string, limit: number, centreName: string | undefined) {
    const vault = this.getVault(set);
    const centre = centreName === undefined ? null : vault.resolveLink(centreName);
    return centreName !== undefined && !centre ? null : vault.buildGraph(limit, centre);
  }

  /** Returns the note called `name`, or null if there is none. `name` may use `[[link]]` syntax. */
  read(set: string, name: string): Omit<NoteView, "file"> | null {
    const vault = this.getVault(set);
    const resolvedNote =
      vault.resolveLink(name) ??
      vault.resolveLink(parseNoteLinks(`[[${name.replace(/^\[\[|\]\]$/g, "")}]]`)[0]?.target ?? "");
    const entry = vault.entries.get(resolvedNote ?? "");
    if (!entry) return null;
    const { note, aliases, tags, targets } = entry;
    const text = this.getNoteText(set, note);
    const embeds = parseNoteLinks(text).flatMap(({ target, anchor, isEmbed }) => {
      const embeddedNote = isEmbed && vault.resolveLink(target, note);
      const embeddedText = embeddedNote && extractNoteSection(this.getNoteText(set, embeddedNote), anchor);
      return embeddedText ? { target, anchor, text: embeddedText } : [];
    });
    const links = targets.map((target) => ({ target, note: vault.resolveLink(target, note) }));
    const backlinks = vault
      .listBacklinks(note)
      .map((from) => ({ note: from, context: this.getLinkContext(set, from, note) }));
    return { note, title: getNoteTitle(note), aliases, tags, text, links, embeds, backlinks };
  }

  /** Returns the notes referenced by `targets`, then the best matches for `phrases`, then the neighbours of both. */
  selectRelevantNotes(set: string, targets: string[], phrases: SearchPhrase[]): SelectedNote[] {
    const vault = this.getVault(set);
    const scores = this.scoreNotes(set, phrases);
    const [bestScore = 0] = scores.values();
    const matches = [...scores]
      .filter(([, score]) => score >= bestScore * MIN_RELATIVE_SCORE)
      .slice(0, MAX_RELEVANT_NOTE_COUNT);
    const referencedNotes = targets.flatMap((target) => vault.resolveLink(target) ?? []);
    const selected = new Map<string, string | null>(
      [...referencedNotes, ...matches.map(([note]) => note)].map((note) => [note, null]),
    );
    const neighbours = [...selected.keys()]
      .flatMap((linkedNote) => vault.listNeighbours(linkedNote).map((note) => ({ note, beside: linkedNote })))
      .filter(({ note }) => !selected.has(note))
      .sort((left, right) => (scores.get(right.note) ?? 0) - (scores.get(left.note) ?? 0));
    for (const { note, beside: linkedNote } of neighbours.slice(0, MAX_NEIGHBOUR_COUNT))
      selected.getOrInsert(note, linkedNote);
    return [...selected].map(([note, linkedNote]) => ({
      note,
      beside: linkedNote,
      text: this.getNoteText(set, note),
    }));
  }

  /** Returns the BM25 score of each matching note, highest first. */
  private scoreNotes(set: string, phrases: SearchPhrase[]): Map<string, number> {
    if (phrases.length === 0) return new Map();
    const rows = this.database.selectRows<{ path: string; score: number }>(
      `SELECT path, -bm25(note_words, 6, 1) AS score FROM note_words CROSS JOIN texts ON id = note_words.rowid
       WHERE note_words MATCH ? AND within = ? ORDER BY score DESC, path`,
      buildFtsQuery(phrases, "OR"),
      set,
    );
    return new Map(rows.map(({ path, score }) => [path, score]));
  }

  /** Returns the text around the first link from the note `from` to the note `to`. */
  private getLinkContext(set: string, from: string, to: string): string {
    const text = this.getNoteText(set, from);
    const link = parseNoteLinks(text).find(
      ({ target }) => this.getVault(set).resolveLink(target, from) === to,
    );
    if (!link) return "";

    const before = stripMarkup(text.slice(text.lastIndexOf("\n", link.start) + 1, link.start));
    const after = stripMarkup(text.slice(link.end).split("\n", 1)[0] ?? "");
    const prefix =
      before.length > MAX_LINK_CONTEXT_LENGTH
        ? `…${before.slice(-MAX_LINK_CONTEXT_LENGTH).replace(/^\S*\s/, "")}`
        : before;
    const suffix =
      after.length > MAX_LINK_CONTEXT_LENGTH
        ? `${after.slice(0, MAX_LINK_CONTEXT_LENGTH).replace(/\s\S*$/, "")}…`
        : after;
    return `${prefix}${link.label}${suffix}`.replace(/^[\s>*#-]+/, "").toWellFormed();
  }

  private getNoteText(set: string, note: string): string {
    const sql = "SELECT body FROM texts WHERE kind = 'note' AND within = ? AND path = ?";
    return this.database.selectColumn<string>(sql, set, note)[0] ?? "";
  }

  private getVault(set: string): Vault {
    const loadEntries = () =>
      this.database
        .selectColumn<string>("SELECT entry FROM texts WHERE kind = 'note' AND within = ?", set)
        .map((json) => JSON.parse(json) as NoteEntry);
    return this.vaults.getOrInsertComputed(set, () => new Vault(loadEntries()));
  }
}
