import clsx from "clsx";
import { ClipboardCheck, Play } from "lucide-react";
import { memo, useEffect, useRef, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import type { Card } from "../../../../contract/views/tasks.ts";
import { getReviewHref } from "../../../navigation/review-route.ts";
import { openTaskPanel } from "../../../navigation/task-route.ts";
import { toggleCardSelection, useCardSelection } from "../../../task/actions/card-selection.ts";
import { startTask } from "../../../task/actions/task-commands.ts";
import { PriorityBadge, TaskOwner, TaskStatePill } from "../../../task/indicators/task-indicators.tsx";
import { TaskStageIndicator } from "../../../task/indicators/task-stage-indicator.tsx";
import { getWaitReason } from "../../../task/labels.ts";
import { IconButton } from "../../../ui/controls/button.tsx";
import { RelativeTime } from "../../../ui/text/time.tsx";
import { CardActions } from "./card-actions.tsx";
import { CardAsk } from "./card-ask.tsx";
import { CardBadges, CardResult } from "./card-details.tsx";
import { CARD_MIME_TYPE, cancelCardDrag, startCardDrag, useCardDrag } from "./card-drag.ts";
import { handleCardKey } from "./card-keys.ts";

const finePointerQuery = matchMedia("(pointer: fine)");

interface Props {
  card: Card;
  isTabStop: boolean;
  isOpen: boolean;
  showsProject: boolean;
}

export const BoardCard = memo(function BoardCard({ card, isTabStop, isOpen, showsProject }: Props) {
  const element = useRef<HTMLElement>(null);
  const [isMenuOpen, setMenuOpen] = useState(false);
  const [hasFocus, setHasFocus] = useState(false);
  // The hidden action buttons cost more to render than the rest of the card, so they mount on first hover or focus.
  const [hasActions, setHasActions] = useState(!finePointerQuery.matches);
  const isSelected = useCardSelection((cards) => cards.has(card.id));
  const isSelecting = useCardSelection((cards) => cards.size > 0);
  const activeDrag = useCardDrag(({ activeDrag }) => (activeDrag?.card.id === card.id ? activeDrag : null));
  const shouldRestoreFocus = useCardDrag(
    ({ focusTarget }) => focusTarget?.id === card.id && focusTarget.from !== card.column,
  );
  const waitReason = getWaitReason(card);
  const nextStepButtonProps = {
    size: "small",
    variant: "plain",
    className: "-mt-0.5 -mr-1 -mb-1 text-soft [&>svg]:size-3",
    excludeFromTabOrder: !hasFocus,
  } as const;

  useEffect(() => {
    if (!shouldRestoreFocus) return;
    element.current?.focus();
    useCardDrag.setState({ focusTarget: { id: card.id, from: card.column } });
  }, [shouldRestoreFocus, card.id, card.column]);

  // The task panel narrows the board, so the open card's column is scrolled into view, including after the card changes
  // column.
  useEffect(() => {
    if (isOpen) element.current?.closest("section")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [isOpen]);

  return (
    <article
      ref={element}
      data-row={card.id}
      aria-label={`${card.id} ${card.title}`}
      aria-describedby="card-keys"
      aria-current={isOpen || undefined}
      tabIndex={isTabStop || hasFocus ? 0 : -1}
      draggable
      className={clsx(
        "card group relative grid cursor-default select-none grid-cols-1 gap-1.5 px-2.5 py-2 -outline-offset-1 hover:border-edge",
        (isSelected || isOpen) && "border-accent!",
        isSelected && "ring-1 ring-accent",
        activeDrag && (activeDrag.isKeyboardDrag ? "-rotate-1 shadow-float" : "opacity-40"),
      )}
      onPointerEnter={() => setHasActions(true)}
      onFocus={() => {
        setHasFocus(true);
        setHasActions(true);
      }}
      onBlur={() => {
        setHasFocus(false);
        if (activeDrag?.isKeyboardDrag) cancelCardDrag();
      }}
      onKeyDown={(event) => handleCardKey(event, card, () => setMenuOpen(true))}
      onClick={({ target, currentTarget, shiftKey, metaKey, ctrlKey }) => {
        // Clicks in the card's menu also bubble here through the React portal.
        if (!currentTarget.contains(target as Node) || (target as Element).closest("button, label")) return;
        if (shiftKey || metaKey || ctrlKey) toggleCardSelection(card);
        else openTaskPanel(card.id);
      }}
      onContextMenu={(event) => {
        event.preventDefault();
        setMenuOpen(true);
      }}
      onDragStart={({ dataTransfer }) => {
        dataTransfer.setData(CARD_MIME_TYPE, card.id);
        dataTransfer.effectAllowed = "move";
        // Deferred because the browser captures the drag image first, and cancels the drag if the layout shifts during
        // the capture.
        setTimeout(startCardDrag, 0, card, false);
      }}
      onDragEnd={() => setTimeout(cancelCardDrag)}
    >
      <div className="flex h-5 items-center gap-1">
        <label className="-m-1 flex shrink-0 items-center gap-1.5 p-1 text-faint text-xs">
          <input
            type="checkbox"
            aria-label={`Select ${card.id}`}
            tabIndex={-1}
            checked={isSelected}
            onChange={() => toggleCardSelection(card)}
            className={clsx("size-3.5", !isSelecting && "pointer-fine:not-group-hover:hidden")}
          />
          {card.id}
        </label>
        {showsProject && card.project && (
          <span className="truncate text-faint text-xs">· {card.project}</span>
        )}
        <span className="ml-auto flex">
          <PriorityBadge priority={card.priority} />
        </span>
        {hasActions && (
          <CardActions
            card={card}
            isTabbable={hasFocus}
            isMenuOpen={isMenuOpen}
            onMenuOpenChange={setMenuOpen}
          />
        )}
      </div>
      <h3
        title={card.title}
        className={clsx(
          "wrap-anywhere line-clamp-2 font-medium leading-4.5",
          card.column === "done" && "text-soft",
        )}
      >
        {card.title}
      </h3>
      {waitReason ? (
        <p
          className={clsx(
            "wrap-anywhere line-clamp-3 text-xs",
            card.state === "stalled" ? "text-bad" : "text-soft",
          )}
        >
          {waitReason}
        </p>
      ) : (
        card.activity &&
        card.column === "working" && <p className="truncate text-soft text-xs">{card.activity}</p>
      )}
      <TaskStageIndicator card={card} />
      <CardAsk card={card} />
      <CardResult card={card} />
      <CardBadges card={card} />
      <div className="flex items-center gap-2">
        <TaskStatePill card={card} />
        <TaskOwner card={card} />
        <span className="ml-auto flex shrink-0 items-center gap-2">
          <RelativeTime at={card.updatedAt} timeStyle="short" />
          {card.status === "review" && (
            <IconButton
              {...nextStepButtonProps}
              icon={ClipboardCheck}
              label="Review"
              onPress={() => navigate(getReviewHref(card.id))}
            />
          )}
          {card.status === "backlog" && !card.archived && (
            <IconButton
              {...nextStepButtonProps}
              icon={Play}
              label="Start"
              keys="S"
              onPress={() => startTask(card)}
            />
          )}
        </span>
      </div>
    </article>
  );
});
