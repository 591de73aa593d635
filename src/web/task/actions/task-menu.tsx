import {
  Archive,
  ArchiveRestore,
  Ban,
  ClipboardCheck,
  Code,
  HeartPulse,
  Play,
  Repeat,
  RotateCcw,
  SignalHigh,
  Square,
  Terminal,
  Trash2,
  User,
} from "lucide-react";
import { SubmenuTrigger } from "react-aria-components";
import { navigate } from "wouter/use-browser-location";
import type { Card } from "../../../contract/views/tasks.ts";
import { isInProgressStatus, isOpenStatus } from "../../../core/task/vocabulary.ts";
import { getReviewHref } from "../../navigation/review-route.ts";
import { Menu, MenuItem, MenuSection, MenuSeparator, Submenu } from "../../ui/controls/menu.tsx";
import { OptionList } from "../../ui/controls/picker.tsx";
import { showToast } from "../../ui/overlays/toast.tsx";
import { ColumnIcon } from "../indicators/task-indicators.tsx";
import { COLUMN_TITLES, PRIORITY_OPTIONS } from "../labels.ts";
import { RetryMenuItems } from "./retry-menu-items.tsx";
import {
  archiveTasks,
  canMoveToColumn,
  deleteTasks,
  editTasks,
  MOVE_TARGET_COLUMNS,
  moveTasks,
  moveTasksToColumn,
  openInEditor,
  repeatTask,
  restoreTasks,
  startTask,
  startTaskAsUser,
} from "./task-commands.ts";
import { canPulseAssignee, pulseAssignee } from "./trigger-pulse.ts";

async function copyChatCommand({ id }: Card): Promise<void> {
  const command = `missionctl task chat ${id}`;
  await navigator.clipboard.writeText(command);
  showToast(`Copied \`${command}\`. Run it in your editor's terminal.`);
}

/** Menu of all actions on a task, used on its card and in its panel. */
export function TaskMenu({ card }: { card: Card }) {
  return (
    <Menu aria-label={`Actions for ${card.id}`} className="w-60">
      {card.status === "backlog" && (
        <>
          <MenuItem label="Start" icon={Play} keys="S" onAction={() => startTask(card)} />
          <MenuItem label="Take it myself" icon={User} onAction={() => startTaskAsUser(card)} />
        </>
      )}
      {card.status === "review" && (
        <MenuItem
          label="Open its review"
          icon={ClipboardCheck}
          onAction={() => navigate(getReviewHref(card.id))}
        />
      )}
      {canPulseAssignee(card) && (
        <MenuItem
          label="Wake owner"
          icon={HeartPulse}
          hint={card.assignee ?? undefined}
          onAction={() => pulseAssignee(card)}
        />
      )}
      {isInProgressStatus(card.status) && (
        <MenuItem label="Stop" icon={Square} onAction={() => moveTasks([card], "backlog")} />
      )}
      {!isOpenStatus(card.status) && (
        <MenuItem label="Reopen" icon={RotateCcw} onAction={() => moveTasks([card], "backlog")} />
      )}
      {(card.column === "done" || card.column === "review") && !card.isMission && (
        <MenuItem label="Repeat" icon={Repeat} onAction={() => repeatTask(card)} />
      )}
      <SubmenuTrigger>
        <MenuItem label="Priority" icon={SignalHigh} hint={card.priority} />
        <Submenu>
          <OptionList
            label="Priority"
            options={PRIORITY_OPTIONS}
            selected={[card.priority]}
            onChange={([priority]) => editTasks([card], { priority })}
          />
        </Submenu>
      </SubmenuTrigger>
      {card.worktree && (
        <>
          <MenuItem label="Open in editor" icon={Code} onAction={() => openInEditor(card)} />
          <MenuItem label="Continue in a terminal" icon={Terminal} onAction={() => copyChatCommand(card)} />
        </>
      )}
      <RetryMenuItems card={card} />
      <MenuSeparator />
      <MenuSection title="Move to">
        {MOVE_TARGET_COLUMNS.filter((column) => canMoveToColumn(card, column)).map((column) => (
          <MenuItem
            key={column}
            label={COLUMN_TITLES[column]}
            marker={<ColumnIcon column={column} />}
            onAction={() => moveTasksToColumn([card], column)}
          />
        ))}
      </MenuSection>
      <MenuSeparator />
      {isOpenStatus(card.status) && (
        <MenuItem label="Cancel task" icon={Ban} onAction={() => moveTasks([card], "cancelled")} />
      )}
      {card.archived ? (
        <MenuItem label="Restore from archive" icon={ArchiveRestore} onAction={() => restoreTasks([card])} />
      ) : (
        card.canRemove && (
          <MenuItem label="Archive" icon={Archive} keys="E" onAction={() => archiveTasks([card])} />
        )
      )}
      {card.canRemove && (
        <MenuItem label="Delete" icon={Trash2} keys="Del" danger onAction={() => deleteTasks([card])} />
      )}
    </Menu>
  );
}
