import { FileText } from "lucide-react";
import { Link } from "wouter";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { getKnowledgeSetHref, getNoteHref } from "../../navigation/knowledge-hrefs.ts";

/** Lists the notes that the task's agent received in its prompt or looked up. */
export function UsedNotesList({ task: { knowledge: set, given, status } }: { task: TaskView }) {
  if (!set) return null;
  const knowledgeSetLink = (
    <Link href={getKnowledgeSetHref(set)} className="link">
      {set}
    </Link>
  );
  if (given.notes.length === 0) {
    return (
      <p className="text-faint">
        {status === "backlog"
          ? "Its agent will get the most relevant notes of"
          : "No note has been used from"}{" "}
        {knowledgeSetLink}.
      </p>
    );
  }
  return (
    <div>
      <p className="text-faint text-xs">
        Its agent was given or looked up these notes of {knowledgeSetLink}:
      </p>
      <ul aria-label="Notes used">
        {given.notes.map((note) => (
          <li key={note}>
            <Link href={getNoteHref(set, note)} className="flex h-6 items-center gap-2 hover:underline">
              <FileText className="text-faint" />
              <span className="truncate">{note}</span>
            </Link>
          </li>
        ))}
      </ul>
    </div>
  );
}
