import { BookOpen, FileText, Plus, Unlink, Waypoints } from "lucide-react";
import { useState } from "react";
import { Redirect, useLocation } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { KnowledgeSet } from "../../../contract/operations/search.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { useUncachedApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { sendCommand } from "../../api/send-command.ts";
import { getKnowledgeSetHref } from "../../navigation/knowledge-hrefs.ts";
import { useSearchParameters } from "../../navigation/search-parameters.ts";
import { getScreenPath } from "../../navigation/task-route.ts";
import { PageTitle } from "../../shared/page-layout.tsx";
import { INDEX_TIMEOUT_SECONDS, IndexingNotice } from "../../shared/search/indexing-notice.tsx";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { Picker, toPickerOptions } from "../../ui/controls/picker.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { useRowNavigation } from "../../ui/lists/use-row-navigation.ts";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { AddKnowledgeSetDialog } from "./add-knowledge-set-dialog.tsx";
import { NoteGraphView } from "./note-graph-view.tsx";
import { NoteList } from "./note-list.tsx";
import { NoteViewer } from "./note-viewer.tsx";

function KnowledgeSetGraph({ set: { name, path } }: { set: KnowledgeSet }) {
  return (
    <QueryBoundary query={useUncachedApi("knowledge.graph", { name, wait: INDEX_TIMEOUT_SECONDS })}>
      {(graph) => {
        const { notes, total, catchingUp } = graph;
        if (total === 0 && !catchingUp)
          return (
            <EmptyState
              icon={FileText}
              title="No notes yet"
              text={`Put Markdown files in \`${path}\`, and tie them with [[links]].`}
            />
          );
        const countLabel = `${notes.length < total ? `The ${notes.length} most linked of ` : ""}${pluralize(total, "note")}`;
        return (
          <>
            <IndexingNotice result={graph} />
            <PageSection title="Graph" action={<span className="text-faint text-xs">{countLabel}</span>}>
              <NoteGraphView set={name} graph={graph} />
              <p className="wrap-anywhere px-4 py-2 font-mono text-2xs text-faint">{path}</p>
            </PageSection>
          </>
        );
      }}
    </QueryBoundary>
  );
}

async function removeKnowledgeSet({ name, path, linked }: KnowledgeSet): Promise<void> {
  const body = `Tasks that name it get no notes from then on.${linked ? ` ${path} stays as it is.` : ""}`;
  const isConfirmed = await requestConfirmation({ title: `Remove ${name}?`, body, confirmLabel: "Remove" });
  if (isConfirmed) await sendCommand("knowledge.remove", { name });
}

/** On a narrow screen the note list is placed below the graph, and is hidden while a note is open. */
function NoteBrowser({ set, note }: { set: KnowledgeSet; note: string | undefined }) {
  useRowNavigation();
  return (
    <div className="flex min-h-0 flex-1 @max-2xl:flex-col @max-2xl:overflow-y-auto">
      {!set.missing && (
        <nav
          aria-label="Notes"
          className={`@2xl:w-60 shrink-0 @2xl:overflow-y-auto @2xl:border-r p-2.5 @max-2xl:order-1 ${note ? "@max-2xl:hidden" : ""}`}
        >
          <NoteList set={set.name} currentNote={note} />
        </nav>
      )}
      <div className="relative min-w-0 @2xl:flex-1 @2xl:overflow-y-auto">
        <div className="mx-auto grid max-w-3xl grid-cols-1 gap-6 @2xl:px-8 px-4 py-6">
          {note ? <NoteViewer set={set.name} name={note} /> : <KnowledgeSetGraph set={set} />}
        </div>
      </div>
    </div>
  );
}

export function KnowledgePage() {
  const setsQuery = useUncachedApi("knowledge.list", {});
  const name = getScreenPath(useLocation()[0]).split("/")[2];
  const note = useSearchParameters().getFirst("note");
  const [isAdding, setAdding] = useState(false);
  const names = setsQuery.data?.items.map((item) => item.name) ?? [];
  const set = setsQuery.data?.items.find((item) => item.name === name);
  return (
    <div className="@container flex min-h-0 flex-1 flex-col">
      <PageTitle title="Knowledge" />
      <div className="flex flex-wrap items-center gap-1.5 border-b px-2.5 py-2">
        <h1 className="px-1.5 font-semibold">Knowledge</h1>
        {names.length > 0 && (
          <Picker
            label="Set"
            options={toPickerOptions(names)}
            value={set?.name ?? null}
            onChange={(setName) => navigate(getKnowledgeSetHref(setName))}
          />
        )}
        {set && note && (
          <Button variant="ghost" icon={Waypoints} onPress={() => navigate(getKnowledgeSetHref(set.name))}>
            All notes
          </Button>
        )}
        <span className="flex-1" />
        {set && <IconButton icon={Unlink} label="Remove this set" onPress={() => removeKnowledgeSet(set)} />}
        <IconButton icon={Plus} label="Add a set" onPress={() => setAdding(true)} />
      </div>
      <QueryBoundary query={setsQuery}>
        {() => {
          if (set) return <NoteBrowser key={set.name} set={set} note={note} />;
          if (!name && names[0]) return <Redirect replace to={getKnowledgeSetHref(names[0])} />;
          return (
            <EmptyState
              icon={BookOpen}
              title={name ? `There is no set ${name}` : "No knowledge yet"}
              text="A knowledge set is a folder of Markdown notes. A task that picks one gives its agent the most relevant of them."
            >
              <Button variant="primary" onPress={() => setAdding(true)}>
                Add a folder of notes
              </Button>
            </EmptyState>
          );
        }}
      </QueryBoundary>
      {isAdding && <AddKnowledgeSetDialog onClose={() => setAdding(false)} />}
    </div>
  );
}
