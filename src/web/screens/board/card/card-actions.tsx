import { ArrowRight, Ellipsis, SignalHigh, Square, Trash2 } from "lucide-react";
import { MenuTrigger } from "react-aria-components";
import type { Card } from "../../../../contract/views/tasks.ts";
import {
  cyclePriority,
  deleteTasks,
  getNextColumn,
  moveTasksToColumn,
} from "../../../task/actions/task-commands.ts";
import { TaskMenu } from "../../../task/actions/task-menu.tsx";
import { COLUMN_TITLES } from "../../../task/labels.ts";
import { IconButton } from "../../../ui/controls/button.tsx";
import { Popover } from "../../../ui/controls/menu.tsx";

interface Props {
  card: Card;
  isTabbable: boolean;
  isMenuOpen: boolean;
  onMenuOpenChange(isOpen: boolean): void;
}

/**
 * With a mouse, the buttons appear on hover or focus. On a touch screen only the menu button is shown, permanently, and
 * the menu contains every action.
 */
export function CardActions({ card, isTabbable, isMenuOpen, onMenuOpenChange }: Props) {
  const targetColumn = getNextColumn(card);
  const buttonProps = { size: "small", excludeFromTabOrder: !isTabbable } as const;
  const quickActionProps = { ...buttonProps, className: "pointer-coarse:hidden" };
  return (
    <div className="card-actions">
      {card.column === "working" && !targetColumn && (
        <IconButton
          {...quickActionProps}
          icon={Square}
          label="Stop"
          onPress={() => moveTasksToColumn([card], "backlog")}
        />
      )}
      {targetColumn && (
        <IconButton
          {...quickActionProps}
          icon={ArrowRight}
          label={`Next stage: ${COLUMN_TITLES[targetColumn]}`}
          keys="N"
          onPress={() => moveTasksToColumn([card], targetColumn)}
        />
      )}
      <IconButton
        {...quickActionProps}
        icon={SignalHigh}
        label={`Cycle priority from ${card.priority}`}
        keys="P"
        onPress={() => cyclePriority(card)}
      />
      {card.canRemove && (
        <IconButton
          {...quickActionProps}
          icon={Trash2}
          label="Delete"
          keys="Del"
          onPress={() => deleteTasks([card])}
        />
      )}
      <MenuTrigger isOpen={isMenuOpen} onOpenChange={onMenuOpenChange}>
        <IconButton {...buttonProps} icon={Ellipsis} label="More actions" keys="M" />
        <Popover placement="bottom end">
          <TaskMenu card={card} />
        </Popover>
      </MenuTrigger>
    </div>
  );
}
