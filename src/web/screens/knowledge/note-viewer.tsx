import { useEffect, useRef } from "react";
import type { Components } from "react-markdown";
import { Link } from "wouter";
import { useLocationProperty } from "wouter/use-browser-location";
import type { NoteView } from "../../../contract/operations/search.ts";
import { getNoteTitle, toHeadingAnchor } from "../../../core/text/note-links.ts";
import { useUncachedApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { getNoteHref } from "../../navigation/knowledge-hrefs.ts";
import { INDEX_TIMEOUT_SECONDS } from "../../shared/search/indexing-notice.tsx";
import { Badge } from "../../ui/badge.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { EmptySectionMessage } from "../../ui/lists/empty-section-message.tsx";
import { CopyButton } from "../../ui/text/code-block.tsx";
import { MAX_MARKDOWN_LENGTH, Markdown } from "../../ui/text/markdown.tsx";
import { NoteGraphView } from "./note-graph-view.tsx";
import { convertNoteToMarkdown } from "./note-markdown.ts";

const MARKDOWN_COMPONENTS: Components = {
  a({ href = "", children }) {
    if (href.startsWith("/knowledge/")) {
      return (
        <Link href={href} className="link">
          {children}
        </Link>
      );
    }
    return /^(https?|mailto):/i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
        {children}
      </a>
    ) : (
      <span
        title="There is no such note"
        className="text-faint underline decoration-dotted underline-offset-2"
      >
        {children}
      </span>
    );
  },
};

function NoteArticle({ set, note }: { set: string; note: NoteView }) {
  const article = useRef<HTMLElement>(null);
  const anchor = useLocationProperty(() => location.hash.slice(1));
  const markdown = convertNoteToMarkdown(set, note);
  useEffect(() => {
    const headings = [...(article.current?.querySelectorAll("[data-heading]") ?? [])];
    const heading = headings.find(
      (element) => encodeURIComponent(toHeadingAnchor(element.textContent)) === anchor,
    );
    (heading ?? article.current)?.scrollIntoView({ block: heading ? "start" : "nearest" });
  }, [anchor]);
  return (
    <article ref={article} aria-label={note.title} className="document">
      <div className="flex items-center gap-2">
        <h2 className="wrap-anywhere min-w-0 flex-1 font-semibold text-xl tracking-tight">{note.title}</h2>
        <CopyButton label="Copy its path" text={note.file} />
      </div>
      <p className="mt-1 mb-4 flex flex-wrap items-center gap-1.5 text-faint text-xs">
        <span className="wrap-anywhere">
          {note.note}.md{note.aliases.length > 0 && ` · also ${note.aliases.join(", ")}`}
        </span>
        {[...new Set(note.tags)].map((tag) => (
          <Badge key={tag}>#{tag}</Badge>
        ))}
      </p>
      {note.text ? (
        <Markdown
          text={markdown.length > MAX_MARKDOWN_LENGTH ? note.text : markdown}
          components={MARKDOWN_COMPONENTS}
        />
      ) : (
        <p className="text-faint">This note is empty.</p>
      )}
    </article>
  );
}

function LinkedNotesGraph({ set, note }: { set: string; note: string }) {
  const graph = useUncachedApi("knowledge.graph", {
    name: set,
    around: note,
    limit: 25,
    wait: INDEX_TIMEOUT_SECONDS,
  }).data;
  if (!graph || graph.notes.length < 2) return null;
  return (
    <PageSection title="Nearby">
      <NoteGraphView set={set} graph={graph} currentNote={note} />
    </PageSection>
  );
}

export function NoteViewer({ set, name }: { set: string; name: string }) {
  return (
    <QueryBoundary query={useUncachedApi("knowledge.read", { name: set, note: name })}>
      {(note) => (
        <>
          <NoteArticle key={note.note} set={set} note={note} />
          <PageSection title="Backlinks">
            {note.backlinks.length === 0 && <EmptySectionMessage>No note links here.</EmptySectionMessage>}
            {note.backlinks.map(({ note: sourceNote, context }) => (
              <Link
                key={sourceNote}
                href={getNoteHref(set, sourceNote)}
                className="block px-4 py-2 -outline-offset-2 hover:bg-well"
              >
                <span className="block truncate font-medium">{getNoteTitle(sourceNote)}</span>
                <span className="wrap-anywhere line-clamp-2 text-faint text-xs">{context}</span>
              </Link>
            ))}
          </PageSection>
          <LinkedNotesGraph set={set} note={note.note} />
        </>
      )}
    </QueryBoundary>
  );
}
