import { Archive, Check, Code, Ellipsis, Play, ShieldCheck, Square } from "lucide-react";
import { MenuTrigger } from "react-aria-components";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { isInProgressStatus, USER_ASSIGNEE } from "../../../core/task/vocabulary.ts";
import { editTask, moveTasks, openInEditor, startTask } from "../../task/actions/task-commands.ts";
import { TaskMenu } from "../../task/actions/task-menu.tsx";
import { TaskMetadata } from "../../task/details/task-metadata.tsx";
import { AccessBadges, ProgressBadges } from "../../task/indicators/task-badges.tsx";
import { TaskStatePill } from "../../task/indicators/task-indicators.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { Popover } from "../../ui/controls/menu.tsx";
import { isSubmitKey } from "../../ui/forms/field.tsx";
import { useAutosave } from "../../ui/forms/use-autosave.ts";

function PrimaryActionButton({ task }: { task: TaskView }) {
  if (task.status === "backlog") {
    return (
      <Button variant="primary" icon={Play} onPress={() => startTask(task)}>
        Start
      </Button>
    );
  }
  if (task.status === "active" && task.agent === USER_ASSIGNEE) {
    return (
      <Button icon={Check} onPress={() => moveTasks([task], "done")}>
        Mark done
      </Button>
    );
  }
  return (
    isInProgressStatus(task.status) && (
      <Button icon={Square} onPress={() => moveTasks([task], "backlog")}>
        Stop
      </Button>
    )
  );
}

export function TaskPanelActions({ task }: { task: TaskView }) {
  return (
    <>
      <TaskStatePill card={task} />
      <span className="flex-1" />
      <PrimaryActionButton task={task} />
      {task.worktree && <IconButton icon={Code} label="Open in editor" onPress={() => openInEditor(task)} />}
      <MenuTrigger>
        <IconButton icon={Ellipsis} label="More actions" />
        <Popover placement="bottom end">
          <TaskMenu card={task} />
        </Popover>
      </MenuTrigger>
    </>
  );
}

export function TaskPanelTitle({ task }: { task: TaskView }) {
  const titleField = useAutosave(task.title, (text) => editTask(task, { title: text })).field;
  return (
    <div className="px-5 pb-2">
      <h2 className="sr-only">{task.title}</h2>
      <textarea
        {...titleField}
        aria-label="Title"
        rows={1}
        spellCheck={false}
        readOnly={task.fixed.includes("title")}
        className="field-sizing-content -mx-1.5 block max-h-20 w-full resize-none rounded-md px-1.5 font-semibold text-lg/6.5 tracking-tight hover:bg-wash"
        onChange={(event) => titleField.onChange(event.target.value.replaceAll("\n", " "))}
        onKeyDown={(event) => {
          if (!isSubmitKey(event)) return;
          event.preventDefault();
          event.currentTarget.blur();
        }}
      />
      <TaskMetadata task={task}>
        <AccessBadges card={task} />
        {task.run?.confined && (
          <span className="flex items-center gap-1">
            <ShieldCheck className="size-3" />
            In a sandbox
          </span>
        )}
        <ProgressBadges card={task} />
        {task.archived && <Badge icon={Archive}>Archived</Badge>}
      </TaskMetadata>
    </div>
  );
}
