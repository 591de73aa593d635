import { FileText, Info, type LucideIcon, Target, TriangleAlert } from "lucide-react";
import { Link } from "wouter";
import type { MissionTimelineItem } from "../../../../core/missions/timeline.ts";
import { useLiveList } from "../../../api/list-queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { useTaskHref } from "../../../navigation/task-route.ts";
import { TaskStateIcon } from "../../../task/indicators/task-indicators.tsx";
import { TimelineEntry, TimelineList, useExpandableLimit } from "../../../ui/lists/timeline.tsx";
import { MessageText } from "../../../ui/text/message-text.tsx";

const ENTRY_ICONS: Partial<Record<MissionTimelineItem["kind"], LucideIcon>> = {
  forced: TriangleAlert,
  goal: Target,
  document: FileText,
  notice: Info,
};

function renderEntryIcon({ kind, status }: MissionTimelineItem) {
  const Icon = ENTRY_ICONS[kind];
  if (Icon) return <Icon className={kind === "forced" ? "text-bad" : "text-faint"} />;
  return status && <TaskStateIcon state={status} />;
}

function MissionTimelineEntry({ entry }: { entry: MissionTimelineItem }) {
  const { kind, task, text, by, at } = entry;
  const getTaskHref = useTaskHref();
  return (
    <TimelineEntry
      marker={renderEntryIcon(entry)}
      isMajor={kind === "status" || kind === "forced"}
      actor={by}
      at={at}
    >
      {kind === "operation" && (
        <Link href={getTaskHref(task)} className="link mr-1.5">
          {task}
        </Link>
      )}
      <MessageText text={text} />
    </TimelineEntry>
  );
}

export function MissionTimeline({ name }: { name: string }) {
  const [limit, showEarlier] = useExpandableLimit();
  return (
    <QueryBoundary query={useLiveList("mission.timeline", { name, limit })}>
      {({ items, total }) => (
        <div className="max-w-3xl">
          <TimelineList hiddenCount={total - items.length} onPress={showEarlier}>
            {items.map((entry, index) => (
              <MissionTimelineEntry key={total - index} entry={entry} />
            ))}
          </TimelineList>
        </div>
      )}
    </QueryBoundary>
  );
}
