import { Search, SlidersHorizontal } from "lucide-react";
import { useRef } from "react";
import type { TaskSortKey } from "../../../core/task/vocabulary.ts";
import { useSettings } from "../../api/queries.ts";
import {
  buildBoardViewHref,
  FILTER_PRESETS,
  findActivePreset,
  updateBoardView,
} from "../../navigation/board-view.ts";
import type { BoardView } from "../../navigation/parse-board-view.ts";
import { LensTabs, NewTaskButton } from "../../shared/lenses/lens-tabs.tsx";
import { setAutoStart } from "../../task/actions/auto-start.ts";
import { Button } from "../../ui/controls/button.tsx";
import { DropdownMenu, MenuItem, MenuSection, MenuSeparator } from "../../ui/controls/menu.tsx";
import { Switch } from "../../ui/forms/field.tsx";
import { runKeyBinding, ShortcutKeys, useShortcuts } from "../../ui/keyboard-shortcuts.tsx";
import { Tabs } from "../../ui/layout/tabs.tsx";
import { BoardFilterMenu } from "./board-filters.tsx";

const SORT_LABELS = { urgency: "Urgency", updated: "Last update", due: "Due date", priority: "Priority" };

function SearchField({ query }: { query: string }) {
  const field = useRef<HTMLInputElement>(null);
  useShortcuts({ "/": () => field.current?.select() });
  return (
    <label className="flex h-7 min-w-24 @2xl:max-w-52 flex-1 items-center gap-1.5 rounded-md border px-2 text-faint focus-within:border-accent">
      <Search />
      <input
        ref={field}
        type="search"
        aria-label="Search the board"
        placeholder="Search"
        maxLength={500}
        value={query}
        className="w-0 flex-1 text-ink outline-none"
        onChange={(event) => updateBoardView({ query: event.target.value }, query !== "")}
        onKeyDown={(event) =>
          runKeyBinding(event, {
            Enter: () => field.current?.blur(),
            Escape: () => (query ? updateBoardView({ query: undefined }) : field.current?.blur()),
          })
        }
      />
      {!query && <ShortcutKeys keys="/" hint />}
    </label>
  );
}

function DisplayMenu({ view }: { view: BoardView }) {
  return (
    <DropdownMenu
      aria-label="Display"
      trigger={
        <Button variant="ghost" icon={SlidersHorizontal} aria-label="Display">
          <span className="@max-5xl:hidden">Display</span>
        </Button>
      }
    >
      <MenuSection title="Sort by" selectionMode="single" selectedKeys={[view.sort]}>
        {Object.entries(SORT_LABELS).map(([sort, label]) => (
          <MenuItem
            key={sort}
            id={sort}
            label={label}
            onAction={() => updateBoardView({ sort: sort as TaskSortKey })}
          />
        ))}
      </MenuSection>
      <MenuSeparator />
      <MenuSection
        title="Columns"
        selectionMode="multiple"
        shouldCloseOnSelect
        selectedKeys={view.hideEmpty ? ["hide"] : []}
      >
        <MenuItem
          id="hide"
          label="Hide empty columns"
          onAction={() => updateBoardView({ hideEmpty: !view.hideEmpty })}
        />
      </MenuSection>
    </DropdownMenu>
  );
}

export function BoardToolbar({ view }: { view: BoardView }) {
  const settings = useSettings();
  const presets = Object.entries(FILTER_PRESETS).map(([label, preset]) => ({
    label,
    href: buildBoardViewHref(preset),
    isCurrent: findActivePreset(view) === label,
  }));
  return (
    <div className="@container">
      <div className="flex flex-wrap items-center gap-x-1 gap-y-1.5 px-2.5 py-2">
        <div className="flex min-w-0 max-w-full items-center gap-1.5 max-sm:gap-1">
          <LensTabs />
          <Tabs
            label="Presets"
            tabs={presets}
            className="-m-1 shrink! overflow-x-auto p-1 max-sm:gap-0 max-sm:text-xs max-sm:*:px-1.5"
          />
        </div>
        <div className="flex @max-4xl:basis-full flex-1 items-center justify-end gap-1">
          <SearchField query={view.query ?? ""} />
          <BoardFilterMenu view={view} />
          <DisplayMenu view={view} />
          <Switch
            label="Auto-start"
            isOn={settings?.["autoStart.enabled"] ?? false}
            isDisabled={!settings}
            onChange={setAutoStart}
          />
          <NewTaskButton />
        </div>
      </div>
    </div>
  );
}
