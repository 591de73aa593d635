import {
  BookOpen,
  Coins,
  Folder,
  FolderPlus,
  Keyboard,
  ListFilter,
  type LucideIcon,
  Plus,
  Search,
} from "lucide-react";
import { useDeferredValue, useState } from "react";
import { Autocomplete, Input, TextField } from "react-aria-components";
import { navigate } from "wouter/use-browser-location";
import { useProjects, useStatus, useUncachedApi } from "../../api/queries.ts";
import { EMPTY_FILTERS, FILTER_PRESETS, updateBoardView } from "../../navigation/board-view.ts";
import { setActiveOverlay } from "../../navigation/overlay-store.ts";
import { navigateToScreen } from "../../navigation/screen-navigation.ts";
import { NAVIGATION_SCREENS } from "../../navigation/screens.ts";
import { openTaskPanel } from "../../navigation/task-route.ts";
import {
  formatHitLocation,
  getHitHref,
  getSearchHref,
  HIT_KIND_METADATA,
} from "../../shared/search/search-hits.ts";
import { TaskStateIcon } from "../../task/indicators/task-indicators.tsx";
import { capitalizeText } from "../../task/labels.ts";
import { formatCount } from "../../ui/badge.tsx";
import { MenuItem, MenuSection, SuggestionMenu } from "../../ui/controls/menu.tsx";
import { formatApiError } from "../../ui/text/format-api-error.ts";
import { THEME_OPTIONS, useTheme } from "../../ui/theme.ts";
import { getPauseToggleCommand } from "../shell/spend-controls.tsx";

const INITIAL_COMMAND_COUNT = 13;
const MAX_TASK_COUNT = 6;
const MAX_HIT_COUNT = 6;

interface PaletteCommand {
  label: string;
  icon: LucideIcon;
  keys?: string;
  run(): void;
}

function useCommands(): PaletteCommand[] {
  return [
    { label: "New task", icon: Plus, keys: "C", run: () => setActiveOverlay("composer") },
    ...NAVIGATION_SCREENS.map(({ label, icon, key, href }) => ({
      label: `Go to ${label}`,
      icon,
      keys: `G ${key.toUpperCase()}`,
      run: () => navigateToScreen(href),
    })),
    { label: "Go to Knowledge", icon: BookOpen, run: () => navigate("/knowledge") },
    { label: "Go to Search", icon: Search, run: () => navigate("/search") },
    ...Object.entries(FILTER_PRESETS).map(([name, preset]) => ({
      label: `Show ${name}`,
      icon: ListFilter,
      run: () => updateBoardView(preset),
    })),
    ...useProjects().map(({ name }) => ({
      label: `Show project ${name}`,
      icon: Folder,
      run: () => updateBoardView({ project: [name] }),
    })),
    getPauseToggleCommand(useStatus()),
    { label: "Show spend", icon: Coins, run: () => setActiveOverlay("spend") },
    { label: "Set budgets and prices", icon: Coins, run: () => navigate("/settings/budgets") },
    { label: "Add a project", icon: FolderPlus, run: () => navigate("/settings/projects") },
    ...THEME_OPTIONS.map(({ value, label, icon }) => ({
      label: `${label} theme`,
      icon,
      run: () => useTheme.setState({ theme: value }),
    })),
    { label: "Keyboard shortcuts", icon: Keyboard, keys: "?", run: () => setActiveOverlay("keys") },
  ];
}

function withPaletteClose(run: () => void) {
  return () => {
    setActiveOverlay(null);
    run();
  };
}

export function CommandPalette() {
  const [text, setText] = useState("");
  const query = text.trim();
  const terms = query.toLowerCase().split(/\s+/);
  const commands = useCommands().filter(({ label }) =>
    terms.every((term) => label.toLowerCase().includes(term)),
  );
  // Limit the first render to the commands that fit in the viewport.
  const commandLimit = useDeferredValue(Number.POSITIVE_INFINITY, INITIAL_COMMAND_COUNT);
  const cardsQuery = useUncachedApi(
    "board.cards",
    { query, sort: "updated", limit: MAX_TASK_COUNT },
    query !== "",
  );
  // Enter may be pressed before the response arrives, and must not open a stale result for a prefix of the task id.
  const pendingTaskId =
    (cardsQuery.isPending || cardsQuery.isPlaceholderData) && /^t-\d+$/i.test(query) && query.toUpperCase();
  const total = pendingTaskId ? 0 : (cardsQuery.data?.total ?? 0);
  // Querying even with empty input warms up the search index.
  const searchQuery = useUncachedApi("search", { query, limit: MAX_TASK_COUNT + MAX_HIT_COUNT, wait: 1 });
  const listedTaskIds = new Set(cardsQuery.data?.items.map(({ id }) => id));
  // Hide hits until the tasks above them have loaded, so that the item that Enter opens does not depend on response
  // order.
  const hits = (pendingTaskId || cardsQuery.isPending ? [] : (searchQuery.data?.items ?? []))
    .filter(({ kind, task }) => kind !== "task" || !listedTaskIds.has(task ?? ""))
    .slice(0, MAX_HIT_COUNT);
  const error = cardsQuery.error ?? searchQuery.error;
  const emptyMessage = error
    ? formatApiError(error)
    : cardsQuery.isFetching || searchQuery.isFetching || searchQuery.data?.catchingUp
      ? "Searching…"
      : "Nothing matches.";
  return (
    <Autocomplete inputValue={text} onInputChange={setText}>
      <TextField
        aria-label="Search and commands"
        autoFocus
        maxLength={500}
        className="flex items-center gap-2.5 border-b px-4"
      >
        <Search className="size-4 text-faint" />
        <Input
          placeholder="Search everything, or type a command…"
          className="h-12 min-w-0 flex-1 text-base outline-none"
        />
      </TextField>
      <SuggestionMenu
        aria-label="Results"
        className="max-h-[min(26rem,60vh)] p-0.5 [&_span]:truncate"
        renderEmptyState={() => <p className="px-3 py-6 text-center text-faint">{emptyMessage}</p>}
      >
        {commands.length > 0 && (
          <MenuSection id="commands" title="Commands">
            {commands.slice(0, commandLimit).map(({ run, ...command }) => (
              <MenuItem
                key={command.label}
                id={command.label}
                {...command}
                onAction={withPaletteClose(run)}
              />
            ))}
          </MenuSection>
        )}
        {pendingTaskId && (
          <MenuItem
            id={`open ${pendingTaskId}`}
            icon={Search}
            label={`Open ${pendingTaskId}`}
            onAction={withPaletteClose(() => openTaskPanel(pendingTaskId))}
          />
        )}
        {total > 0 && (
          <MenuSection id="tasks" title="Tasks">
            {cardsQuery.data?.items.map(({ id, title, state }) => (
              <MenuItem
                key={id}
                id={id}
                label={title}
                marker={<TaskStateIcon state={state} />}
                hint={`${capitalizeText(state)} · ${id}`}
                onAction={withPaletteClose(() => openTaskPanel(id))}
              />
            ))}
            {total > MAX_TASK_COUNT && (
              <MenuItem
                id="all"
                icon={Search}
                label={`Show all ${formatCount(total)} on the board`}
                onAction={withPaletteClose(() =>
                  updateBoardView({ ...EMPTY_FILTERS, project: undefined, query }),
                )}
              />
            )}
          </MenuSection>
        )}
        {hits.length > 0 && (
          <MenuSection id="hits" title="Found in the text">
            {hits.map((hit) => (
              <MenuItem
                key={hit.key}
                id={`hit ${hit.key}`}
                icon={HIT_KIND_METADATA[hit.kind].icon}
                label={hit.title}
                description={hit.snippet}
                hint={formatHitLocation(hit)}
                onAction={withPaletteClose(() => navigate(getHitHref(hit)))}
              />
            ))}
            <MenuItem
              id="everything"
              icon={Search}
              label={`Show all ${formatCount(searchQuery.data?.total ?? 0)} in Search`}
              hint={searchQuery.data?.catchingUp ? "Still catching up" : undefined}
              onAction={withPaletteClose(() => navigate(getSearchHref(query)))}
            />
          </MenuSection>
        )}
      </SuggestionMenu>
    </Autocomplete>
  );
}
