import { Link2 } from "lucide-react";
import { useState } from "react";
import { Autocomplete, MenuTrigger } from "react-aria-components";
import { useUncachedApi } from "../../api/queries.ts";
import { MenuItem, Popover, SuggestionMenu } from "../../ui/controls/menu.tsx";
import { PickerButton, PickerSearchField } from "../../ui/controls/picker.tsx";
import { formatApiError } from "../../ui/text/format-api-error.ts";
import { TaskStateIcon } from "../indicators/task-indicators.tsx";
import type { PropertyControlProps } from "./property-controls.tsx";

const MAX_TASK_COUNT = 20;

function TaskSearch({ values: { id: currentTaskId, needs }, onChange }: PropertyControlProps) {
  const [text, setText] = useState("");
  const query = text.trim().slice(0, 500) || undefined;
  const cardsQuery = useUncachedApi("board.cards", { query, sort: "updated", limit: MAX_TASK_COUNT });
  const tasks = cardsQuery.data?.items.filter(({ id }) => id !== currentTaskId) ?? [];
  // List selected tasks that are deleted or beyond `MAX_TASK_COUNT` too, so that the user can deselect them.
  const unlistedIds = query ? [] : needs.filter((id) => !tasks.some((task) => task.id === id));
  const emptyMessage = cardsQuery.error
    ? formatApiError(cardsQuery.error)
    : cardsQuery.isFetching
      ? "Searching…"
      : "No task matches";
  return (
    <Autocomplete inputValue={text} onInputChange={setText}>
      <PickerSearchField label="Search tasks" placeholder="Search tasks…" />
      <SuggestionMenu
        aria-label="Tasks that it needs"
        className="max-h-72 w-80 max-w-full"
        selectionMode="multiple"
        escapeKeyBehavior="none"
        shouldCloseOnSelect
        selectedKeys={needs}
        onSelectionChange={(keys) => keys !== "all" && onChange({ needs: [...keys].map(String) })}
        renderEmptyState={() => <p className="px-2 py-1.5 text-faint">{emptyMessage}</p>}
      >
        {unlistedIds.map((id) => (
          <MenuItem key={id} id={id} label={id} icon={Link2} />
        ))}
        {tasks.map(({ id, title, state }) => (
          <MenuItem key={id} id={id} label={title} hint={id} marker={<TaskStateIcon state={state} />} />
        ))}
      </SuggestionMenu>
    </Autocomplete>
  );
}

export function DependencyPicker({
  placeholder = "Add a task",
  ...props
}: PropertyControlProps & { placeholder?: string }) {
  return (
    <MenuTrigger>
      <PickerButton
        label="Needs"
        placeholder={placeholder}
        icon={Link2}
        selectedLabels={props.values.needs}
        variant={props.variant}
        isDisabled={props.isDisabled}
      />
      <Popover>
        <TaskSearch {...props} />
      </Popover>
    </MenuTrigger>
  );
}
