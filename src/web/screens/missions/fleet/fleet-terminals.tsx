/** Live panes for the members of a mission's fleet. */

import clsx from "clsx";
import { Pause, Play, SquareTerminal, Star } from "lucide-react";
import { useMemo } from "react";
import { Link } from "wouter";
import type { Card } from "../../../../contract/views/tasks.ts";
import { mergeChatEntries } from "../../../../core/history/chat.ts";
import { describeEvent } from "../../../../core/history/describe-event.ts";
import { isInProgressStatus } from "../../../../core/task/vocabulary.ts";
import { pluralize } from "../../../../core/text/pluralize.ts";
import { useApi, useLiveApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { sendCommand } from "../../../api/send-command.ts";
import { useTaskHref } from "../../../navigation/task-route.ts";
import { TaskAskCards } from "../../../task/asks/task-ask-cards.tsx";
import { ChatLine } from "../../../task/chat/chat-line.tsx";
import { ChatScroller } from "../../../task/chat/chat-scroller.tsx";
import { isRunningState, TaskOwner, TaskStatePill } from "../../../task/indicators/task-indicators.tsx";
import { getWaitReason } from "../../../task/labels.ts";
import {
  OpenTerminalButton,
  TerminalSession,
  useTaskTerminal,
} from "../../../task/terminal/task-terminal.tsx";
import { Button } from "../../../ui/controls/button.tsx";
import { EmptyState } from "../../../ui/layout/empty-state.tsx";

const MAX_LINE_COUNT = 30;
/** Other event types are omitted, because the state pill already reflects them. */
const DISPLAYED_EVENT_TYPES = ["message", "answered", "progress", "notice", "verified", "updated", "merged"];

function LogTail({ card }: { card: Card }) {
  const items = useApi("task.log", { id: card.id, limit: MAX_LINE_COUNT }).data?.items;
  const entries = useMemo(
    () =>
      mergeChatEntries(items ?? [])
        .filter((entry) =>
          "event" in entry ? DISPLAYED_EVENT_TYPES.includes(entry.event.type) : entry.line.type !== "prompt",
        )
        .slice(-MAX_LINE_COUNT),
    [items],
  );
  return (
    <ChatScroller id={`pane ${card.id}`}>
      {entries.map((entry) =>
        "event" in entry ? (
          <p key={entry.key} className="wrap-anywhere line-clamp-2 text-faint text-xs">
            {describeEvent(entry.event)}
          </p>
        ) : (
          <ChatLine
            key={entry.key}
            line={entry.line}
            isLive={entry.run === card.run?.id}
            worktree={card.worktree}
          />
        ),
      )}
    </ChatScroller>
  );
}

function MemberPane({ card }: { card: Card }) {
  const getTaskHref = useTaskHref();
  const terminal = useTaskTerminal(card.id);
  // Asks are displayed in full, so the pane grows to fit. The commander's asks are rendered above the tabs instead.
  const showsAsks = card.status === "waiting" && !card.isMission && !terminal;
  const isIdleCommander = card.isMission && card.status === "active" && !card.run;
  const activityText =
    card.attention ??
    getWaitReason(card) ??
    card.activity ??
    (isIdleCommander ? "Waits for its operations, holding no slot" : null);
  return (
    <section
      aria-label={`${card.isMission ? "Commander" : "Worker"} ${card.id}`}
      className={clsx("card flex min-w-0 flex-col overflow-hidden", showsAsks ? "min-h-80" : "h-80")}
    >
      <div className="flex items-center gap-2 border-b px-3 py-2">
        {card.isMission && <Star aria-label="Commander" className="fill-current text-faint" />}
        <Link href={getTaskHref(card.id)} className="min-w-0 flex-1 truncate font-medium hover:underline">
          <span className="font-normal text-faint">{card.id}</span>{" "}
          {card.isMission ? "Commander" : card.title}
        </Link>
        <TaskStatePill card={card} />
      </div>
      {terminal ? (
        <TerminalSession card={card} terminal={terminal} />
      ) : (
        <>
          {showsAsks ? (
            <div className="grid flex-1 grid-cols-1 content-start gap-3 p-3">
              <TaskAskCards id={card.id} />
            </div>
          ) : (
            <LogTail card={card} />
          )}
          <div className="flex items-center gap-2 border-t px-3 py-1.5">
            <TaskOwner card={card} />
            <p className="min-w-0 flex-1 truncate text-soft text-xs">{activityText}</p>
            <OpenTerminalButton card={card} />
          </div>
        </>
      )}
    </section>
  );
}

function MemberPaneGrid({ mission, operations }: { mission: Card; operations: Card[] }) {
  const openTerminals = useApi("terminal.list", {}).data?.items ?? [];
  const isMember = (card: Card) =>
    openTerminals.some(({ id }) => id === card.id) ||
    (isInProgressStatus(card.status) && card.worktree !== null);
  const members = [mission, ...operations].filter(isMember);
  const queuedCards = [mission, ...operations].filter((card) => card.status === "queued" && !isMember(card));
  if (members.length + queuedCards.length === 0) {
    return (
      <EmptyState
        icon={SquareTerminal}
        title="No fleet is at work"
        text="Dispatch the mission, and each member gets a live pane here."
      />
    );
  }
  // A queued commander has no pane, so its wait reason is shown in the status line.
  const waitReason = queuedCards.includes(mission) && getWaitReason(mission);
  const workingCount = members.filter(({ state }) => isRunningState(state)).length;
  return (
    <div className="grid grid-cols-1 gap-3">
      <div className="flex items-center gap-3">
        <p role="status" className="min-w-0 flex-1 text-faint">
          {mission.paused ? "Paused" : `${pluralize(workingCount, "agent")} working`}
          {waitReason && `. ${waitReason}`}
          {queuedCards.length > 0 &&
            `. Not begun: ${queuedCards.map((card) => (card === mission ? "the commander" : card.id)).join(", ")}`}
        </p>
        {isInProgressStatus(mission.status) && (
          <Button
            icon={mission.paused ? Play : Pause}
            onPress={() => sendCommand(mission.paused ? "task.resume" : "task.pause", { id: mission.id })}
          >
            {mission.paused ? "Resume fleet" : "Pause fleet"}
          </Button>
        )}
      </div>
      <div className="grid grid-cols-[repeat(auto-fill,minmax(min(26rem,100%),1fr))] gap-3">
        {members.map((card) => (
          <MemberPane key={card.id} card={card} />
        ))}
      </div>
    </div>
  );
}

export function FleetTerminals({ mission: { id } }: { mission: Card }) {
  // Queries the task because the commander's activity is pushed to `task.show`, not to `mission.show`.
  const mission = useApi("task.show", { id });
  const children = useLiveApi("task.children", { id });
  return (
    <QueryBoundary query={mission}>
      {(card) => (
        <QueryBoundary query={children}>
          {({ items }) => <MemberPaneGrid mission={card} operations={items} />}
        </QueryBoundary>
      )}
    </QueryBoundary>
  );
}
