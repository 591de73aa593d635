import { posix } from "node:path";

export interface NoteEntry {
  note: string;
  aliases: string[];
  tags: string[];
  /** The note's link targets, as written in the file. */
  targets: string[];
}

const collator = new Intl.Collator("en", { numeric: true });

function normalizeNoteName(name: string): string {
  return name.normalize("NFC").toLowerCase().replace(/\.md$/, "");
}

/** The notes of one knowledge set and the links between them. */
export class Vault {
  readonly entries: Map<string, NoteEntry>;
  private readonly byName: Map<string, string[]>;
  private readonly byAlias: Map<string, string>;
  private readonly outgoing = new Map<string, string[]>();
  private readonly incoming = new Map<string, string[]>();

  constructor(entries: NoteEntry[]) {
    const sorted = entries.toSorted((left, right) => collator.compare(left.note, right.note));
    this.entries = new Map(sorted.map((entry) => [entry.note, entry]));
    const shortestFirst = [...this.entries.keys()].sort((left, right) => left.length - right.length);
    this.byName = Map.groupBy(shortestFirst, (note) => posix.basename(normalizeNoteName(note)));
    this.byAlias = new Map(
      sorted.flatMap(({ note, aliases }) => aliases.map((alias) => [normalizeNoteName(alias), note])),
    );
    for (const { note } of sorted) this.incoming.set(note, []);
    for (const { note, targets } of sorted) {
      const linkedNotes = new Set(targets.flatMap((target) => this.resolveLink(target, note) ?? []));
      linkedNotes.delete(note);
      this.outgoing.set(note, [...linkedNotes]);
      for (const other of linkedNotes) this.incoming.get(other)?.push(note);
    }
  }

  /**
   * Resolves `target` to a note, or returns null. Precedence: a path from the vault root, a path relative to `from`,
   * the shortest matching path, an alias.
   */
  resolveLink(target: string, from = ""): string | null {
    if (!target) return from || null;
    if (this.entries.has(target)) return target;
    const key = normalizeNoteName(target);
    const sameNameNotes = this.byName.get(posix.basename(key)) ?? [];
    const findByPath = (path: string) => sameNameNotes.find((note) => normalizeNoteName(note) === path);
    return (
      findByPath(key.replace(/^\//, "")) ??
      findByPath(posix.join(posix.dirname(normalizeNoteName(from)), key)) ??
      sameNameNotes.find((note) => normalizeNoteName(note).endsWith(`/${key}`)) ??
      this.byAlias.get(key) ??
      null
    );
  }

  listLinks(note: string): string[] {
    return this.outgoing.get(note) ?? [];
  }

  listBacklinks(note: string): string[] {
    return this.incoming.get(note) ?? [];
  }

  listNeighbours(note: string): string[] {
    return [...new Set([...this.listLinks(note), ...this.listBacklinks(note)])];
  }

  /**
   * Returns up to `limit` notes and the links among them: the notes nearest to `centre`, or the most linked notes if
   * `centre` is null.
   */
  buildGraph(limit: number, centre: string | null) {
    const nearbyNotes = centre ? [centre, ...this.listNeighbours(centre)] : [];
    const names = centre
      ? new Set([...nearbyNotes, ...nearbyNotes.flatMap((note) => this.listNeighbours(note))])
      : this.entries;
    const candidates = [...names.keys()].map((note) => ({ note, links: this.listNeighbours(note).length }));
    const notes = (centre ? candidates : candidates.sort((left, right) => right.links - left.links)).slice(
      0,
      limit,
    );
    const includedNotes = new Set(notes.map(({ note }) => note));
    const links = notes.flatMap(({ note }) =>
      this.listLinks(note)
        .filter((target) => includedNotes.has(target))
        .map((target): [string, string] => [note, target]),
    );
    return { notes, links, total: candidates.length };
  }
}
