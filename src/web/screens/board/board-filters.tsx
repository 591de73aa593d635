import {
  Archive,
  Bot,
  CalendarCheck,
  CalendarClock,
  CircleDot,
  GitBranch,
  Import,
  ListFilter,
  type LucideIcon,
  SignalHigh,
  Tag,
  X,
} from "lucide-react";
import { MenuTrigger, SubmenuTrigger } from "react-aria-components";
import { TASK_SOURCES, TASK_STATUSES } from "../../../core/task/vocabulary.ts";
import { useUncachedApi } from "../../api/queries.ts";
import { EMPTY_FILTERS, findActivePreset, updateBoardView } from "../../navigation/board-view.ts";
import type { BoardView } from "../../navigation/parse-board-view.ts";
import { TaskStateIcon } from "../../task/indicators/task-indicators.tsx";
import { capitalizeText, PRIORITY_OPTIONS, SOURCE_LABELS } from "../../task/labels.ts";
import { formatCount } from "../../ui/badge.tsx";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { Menu, MenuItem, MenuSeparator, Popover, Submenu } from "../../ui/controls/menu.tsx";
import { OptionList, type PickerOption } from "../../ui/controls/picker.tsx";

interface FilterDefinition {
  name: "status" | "priority" | "label" | "agent" | "base" | "source" | "doneWithin";
  label: string;
  icon: LucideIcon;
  /** Static options, or the name of the `board.facets` field that lists them. */
  options: PickerOption[] | "labels" | "agents" | "bases";
}

const FILTER_DEFINITIONS: FilterDefinition[] = [
  {
    name: "status",
    label: "Status",
    icon: CircleDot,
    options: TASK_STATUSES.map((value) => ({
      value,
      label: capitalizeText(value),
      marker: <TaskStateIcon state={value} />,
    })),
  },
  { name: "priority", label: "Priority", icon: SignalHigh, options: PRIORITY_OPTIONS },
  { name: "label", label: "Label", icon: Tag, options: "labels" },
  { name: "agent", label: "Agent", icon: Bot, options: "agents" },
  { name: "base", label: "Base branch", icon: GitBranch, options: "bases" },
  {
    name: "source",
    label: "Source",
    icon: Import,
    options: TASK_SOURCES.map((value) => ({ value, label: SOURCE_LABELS[value] })),
  },
  {
    name: "doneWithin",
    label: "Done within",
    icon: CalendarCheck,
    options: [1, 7, 30, 90].map((days) => ({
      value: String(days),
      label: days === 1 ? "24 hours" : `${days} days`,
    })),
  },
];

interface FilterProps {
  filter: FilterDefinition;
  view: BoardView;
}

function getSelectedValues({ filter, view }: FilterProps): string[] {
  return [view[filter.name] ?? []].flat().map(String);
}

function FilterOptions({ filter, view }: FilterProps) {
  const { name, label, options } = filter;
  const facets = useUncachedApi("board.facets", {}, typeof options === "string").data;
  const choices =
    typeof options === "string"
      ? (facets?.[options] ?? []).map(({ value, count }) => ({
          value,
          label: value,
          hint: formatCount(count),
        }))
      : options;
  return (
    <OptionList
      label={label}
      options={choices}
      multiple={name !== "doneWithin"}
      selected={getSelectedValues({ filter, view })}
      onChange={(values) => updateBoardView({ [name]: values })}
    />
  );
}

export function BoardFilterMenu({ view }: { view: BoardView }) {
  return (
    <MenuTrigger>
      <Button variant="ghost" icon={ListFilter} aria-label="Filter">
        <span className="@max-5xl:hidden">Filter</span>
      </Button>
      <Popover>
        <Menu aria-label="Filter">
          {FILTER_DEFINITIONS.map((filter) => (
            <SubmenuTrigger key={filter.name}>
              <MenuItem label={filter.label} icon={filter.icon} />
              <Submenu>
                <FilterOptions filter={filter} view={view} />
              </Submenu>
            </SubmenuTrigger>
          ))}
          <MenuSeparator />
          <MenuItem
            label="Scheduled only"
            icon={CalendarClock}
            onAction={() => updateBoardView({ source: ["schedule"] })}
          />
          <MenuItem label="Archived" icon={Archive} onAction={() => updateBoardView({ archived: true })} />
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}

const CHIP_CLASSES = "flex min-w-0 items-center rounded-md border bg-surface text-xs";

function FilterChip({ filter, view }: FilterProps) {
  const staticOptions = typeof filter.options === "string" ? [] : filter.options;
  const selectedLabels = getSelectedValues({ filter, view }).map(
    (value) => staticOptions.find((option) => option.value === value)?.label ?? value,
  );
  return (
    <div className={CHIP_CLASSES}>
      <MenuTrigger>
        <Button size="small" variant="ghost" icon={filter.icon} className="min-w-0 shrink! font-normal">
          {filter.label} <span className="truncate font-medium text-ink">{selectedLabels.join(", ")}</span>
        </Button>
        <Popover>
          <FilterOptions filter={filter} view={view} />
        </Popover>
      </MenuTrigger>
      <IconButton
        size="small"
        icon={X}
        label={`Remove the ${filter.label} filter`}
        onPress={() => updateBoardView({ [filter.name]: undefined })}
      />
    </div>
  );
}

export function ActiveFilterChips({ view }: { view: BoardView }) {
  // The status chip is omitted when a preset is active, because the preset's tab already indicates the statuses.
  const activeFilters = FILTER_DEFINITIONS.filter(
    ({ name }) => view[name] !== undefined && !(name === "status" && findActivePreset(view)),
  );
  if (activeFilters.length === 0 && !view.archived) return null;
  return (
    <div className="flex flex-wrap items-center gap-1.5 px-3 pb-2">
      {activeFilters.map((filter) => (
        <FilterChip key={filter.name} filter={filter} view={view} />
      ))}
      {view.archived && (
        <div className={CHIP_CLASSES}>
          <span className="pl-2 font-medium">Archived</span>
          <IconButton
            size="small"
            icon={X}
            label="Leave the archive"
            onPress={() => updateBoardView({ archived: undefined })}
          />
        </div>
      )}
      <Button size="small" variant="ghost" onPress={() => updateBoardView(EMPTY_FILTERS)}>
        Clear filters
      </Button>
    </div>
  );
}
