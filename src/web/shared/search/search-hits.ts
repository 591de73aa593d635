import {
  BookOpen,
  FileCode,
  FileText,
  History,
  Lightbulb,
  type LucideIcon,
  MessageSquare,
  SquareKanban,
} from "lucide-react";
import type { SearchHit } from "../../../contract/operations/search.ts";
import type { SearchHitKind } from "../../../core/history/activity.ts";
import { getNoteHref } from "../../navigation/knowledge-hrefs.ts";
import { getDocumentHref } from "../../navigation/mission-routes.ts";
import { getTaskHref, type PanelTab } from "../../navigation/task-route.ts";

export const HIT_KIND_METADATA: Record<
  SearchHitKind,
  { singularLabel: string; pluralLabel: string; icon: LucideIcon; tab?: PanelTab }
> = {
  task: { singularLabel: "Task", pluralLabel: "Tasks", icon: SquareKanban },
  note: { singularLabel: "Note", pluralLabel: "Knowledge", icon: BookOpen },
  learning: { singularLabel: "Learning", pluralLabel: "Learnings", icon: Lightbulb },
  document: { singularLabel: "Document", pluralLabel: "Documents", icon: FileText },
  message: { singularLabel: "Message", pluralLabel: "Messages", icon: MessageSquare },
  file: { singularLabel: "File", pluralLabel: "Files", icon: FileCode, tab: "changes" },
  event: { singularLabel: "Event", pluralLabel: "Events", icon: History, tab: "timeline" },
};

export function getHitHref({ kind, task, within, path }: SearchHit): string {
  if (kind === "note") return getNoteHref(within ?? "", path ?? "");
  if (kind === "document") return getDocumentHref(within ?? "", path ?? "");
  return kind === "learning" || !task
    ? "/activity/learnings"
    : getTaskHref(task, HIT_KIND_METADATA[kind].tab);
}

/** Returns the hit's kind and location, such as "File · T-12". */
export function formatHitLocation({ kind, task, within }: SearchHit): string {
  return [HIT_KIND_METADATA[kind].singularLabel, within ?? task].filter(Boolean).join(" · ");
}

export function getSearchHref(query: string): string {
  return `/search?${new URLSearchParams({ query })}`;
}
