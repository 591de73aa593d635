import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { getNoteTitle } from "../../../core/text/note-links.ts";
import { useUncachedApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { getNoteHref } from "../../navigation/knowledge-hrefs.ts";
import { INDEX_TIMEOUT_SECONDS } from "../../shared/search/indexing-notice.tsx";
import { SearchSnippet } from "../../shared/search/search-snippet.tsx";
import { Pagination } from "../../ui/lists/pagination.tsx";

const PAGE_SIZE = 100;

interface Props {
  set: string;
  currentNote: string | undefined;
}

function NoteLink({ set, currentNote, note, children }: Props & { note: string; children?: ReactNode }) {
  return (
    <Link
      href={getNoteHref(set, note)}
      data-row={note}
      aria-current={note === currentNote || undefined}
      className={clsx(
        "block rounded-md px-2 py-1 -outline-offset-2 hover:bg-wash",
        note === currentNote && "bg-wash",
      )}
    >
      <span className="block truncate">{getNoteTitle(note)}</span>
      {children}
    </Link>
  );
}

function AllNotesList(props: Props) {
  const [offset, setOffset] = useState(0);
  const notesQuery = useUncachedApi("knowledge.notes", {
    name: props.set,
    limit: PAGE_SIZE,
    offset,
    wait: INDEX_TIMEOUT_SECONDS,
  });
  return (
    <QueryBoundary query={notesQuery}>
      {({ items, total }) => {
        const notesByDirectory = Map.groupBy(items, ({ note }) =>
          note.slice(0, Math.max(0, note.lastIndexOf("/"))),
        );
        return (
          <>
            <Pagination offset={offset} size={PAGE_SIZE} total={total} onChange={setOffset} />
            {[...notesByDirectory.keys()].sort().map((directory) => (
              <div key={directory}>
                {directory && (
                  <p className="mt-2 truncate px-2 py-1 font-medium text-faint text-xs">{directory}</p>
                )}
                {notesByDirectory.get(directory)?.map(({ note }) => (
                  <NoteLink key={note} {...props} note={note} />
                ))}
              </div>
            ))}
          </>
        );
      }}
    </QueryBoundary>
  );
}

function NoteSearchResults({ query, ...props }: Props & { query: string }) {
  const [page, setPage] = useState({ query, offset: 0 });
  const offset = page.query === query ? page.offset : 0;
  const input = { query, set: props.set, limit: PAGE_SIZE, offset, wait: INDEX_TIMEOUT_SECONDS };
  return (
    <QueryBoundary query={useUncachedApi("search", { ...input, kind: ["note"] })}>
      {({ items, total }) => (
        <>
          <Pagination
            offset={offset}
            size={PAGE_SIZE}
            total={total}
            onChange={(nextOffset) => setPage({ query, offset: nextOffset })}
          />
          {total === 0 && <p className="px-2 py-1 text-faint">No note matches.</p>}

          {items.map((hit) => (
            <NoteLink key={hit.key} {...props} note={hit.path ?? ""}>
              <SearchSnippet hit={hit} className="line-clamp-3 text-faint text-xs" />
            </NoteLink>
          ))}
        </>
      )}
    </QueryBoundary>
  );
}

export function NoteList(props: Props) {
  const [query, setQuery] = useState("");
  return (
    <>
      <input
        type="search"
        aria-label="Search these notes"
        placeholder="Search these notes"
        maxLength={500}
        value={query}
        onChange={(event) => setQuery(event.target.value)}
        className="input mb-2"
      />
      {query.trim() ? <NoteSearchResults {...props} query={query} /> : <AllNotesList {...props} />}
    </>
  );
}
