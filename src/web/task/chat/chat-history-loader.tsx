import { useEffect, useEffectEvent, useRef } from "react";
import type { OperationOutput } from "../../../contract/index.ts";
import { createQueryOptions } from "../../api/queries.ts";
import { patchQueries } from "../../api/query-cache.ts";
import { useCommandSender } from "../../api/send-command.ts";
import { ShowEarlierButton } from "../../ui/lists/timeline.tsx";
import { ErrorMessage } from "../../ui/text/message-text.tsx";

export type TaskLog = OperationOutput<"task.log">;

const LOG_PAGE_SIZE = 100;

/**
 * Returns query options for the last page of a task's chat. New entries and earlier pages are merged into this query's
 * cached data.
 */
export const createLogQuery = (id: string) => createQueryOptions("task.log", { id, limit: LOG_PAGE_SIZE });

/** Loads the page before the cursor `before` whenever the button is scrolled into view or pressed. */
export function ChatHistoryLoader({
  id,
  before,
  hiddenCount,
}: {
  id: string;
  before: string;
  hiddenCount: number;
}) {
  const element = useRef<HTMLDivElement>(null);
  const { send, pending, error } = useCommandSender();

  async function loadPreviousPage() {
    const page = await send("task.log", { id, before, limit: LOG_PAGE_SIZE });
    if (!page) return;
    patchQueries("task.log", { id }, (log) =>
      log.next === before ? { ...log, items: [...page.items, ...log.items], next: page.next } : log,
    );
  }

  const onVisible = useEffectEvent(loadPreviousPage);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && onVisible());
    observer.observe(element.current as Element);
    return () => observer.disconnect();
  }, []);

  return (
    // Disable scroll anchoring on this element, so that the browser anchors to the entries below when earlier entries
    // are inserted.
    <div ref={element} className="grid justify-items-center gap-2 [overflow-anchor:none]">
      <ShowEarlierButton hiddenCount={hiddenCount} isPending={pending !== null} onPress={loadPreviousPage} />
      <ErrorMessage text={error} />
    </div>
  );
}
