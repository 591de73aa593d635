import { ListFilter } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { type Key, ListLayout, MenuTrigger, Tree, Virtualizer } from "react-aria-components";
import { useLocation } from "wouter";
import { MISSION_STAGES } from "../../../../core/missions/stages.ts";
import {
  getDocumentHref,
  getMissionHref,
  type MissionRoute,
  withProjectParameter,
} from "../../../navigation/mission-routes.ts";
import { Popover } from "../../../ui/controls/menu.tsx";
import { MultiPicker, type PickerOption } from "../../../ui/controls/picker.tsx";
import { createSessionStorageStore } from "../../../ui/forms/drafts.ts";
import { getMissionDestination, type MissionDestination } from "../mission-commands.ts";
import { STAGE_LABELS, useProjectMissions } from "../mission-data.ts";
import { type MissionTreeActions, MissionTreeRow } from "./mission-tree-rows.tsx";

const FILTER_OPTIONS: PickerOption<MissionDestination>[] = [
  ...MISSION_STAGES.map((value) => ({ value, label: STAGE_LABELS[value] })),
  { value: "archive", label: "Archived" },
];

/** Active missions come first, regardless of how many are finished. */
const DESTINATION_ORDER: MissionDestination[] = ["active", "planned", "completed", "cancelled", "archive"];

const LIST_LAYOUT_OPTIONS = { rowHeight: 28, padding: 8 };

/** An empty `shown` list displays all missions that are not archived. */
const useTreeFilter = createSessionStorageStore<{ shown: MissionDestination[] }>("missions", { shown: [] });

function getCurrentHref({ name, tab, document }: MissionRoute, path: string): string {
  if (name === null) return "";
  if (path.endsWith("/chat") && tab === "overview") return withProjectParameter(path);
  if (tab !== "files") return getMissionHref(name);
  return document === null ? getMissionHref(name, tab) : getDocumentHref(name, document);
}

export function MissionTree({ route, onOpen }: { route: MissionRoute; onOpen(): void }) {
  const { shown: selectedDestinations } = useTreeFilter();
  const allMissions = useProjectMissions().data?.items;
  const [expansionOverrides, setExpansionOverrides] = useState(new Map<Key, boolean>());
  const [menu, setMenu] = useState<ReactNode>(null);
  const menuAnchor = useRef<Element | null>(null);
  const missions = DESTINATION_ORDER.filter((destination) =>
    selectedDestinations.length === 0
      ? destination !== "archive"
      : selectedDestinations.includes(destination),
  ).flatMap(
    (destination) => allMissions?.filter((mission) => getMissionDestination(mission) === destination) ?? [],
  );
  const keys = missions.map(({ name }) => getMissionHref(name));
  const expandedKeys = new Set<Key>(
    keys.filter((key) => expansionOverrides.get(key) ?? key === getMissionHref(route.name ?? "")),
  );
  const actions: MissionTreeActions = {
    currentHref: getCurrentHref(route, useLocation()[0]),
    onOpen,
    onMenu(element, content) {
      menuAnchor.current = element;
      setMenu(content);
    },
  };

  function handleExpandedChange(nextKeys: Set<Key>) {
    const changedEntries = [...nextKeys.symmetricDifference(expandedKeys)].map(
      (key) => [key, nextKeys.has(key)] as const,
    );
    setExpansionOverrides(new Map([...expansionOverrides, ...changedEntries]));
  }

  return (
    <>
      <div className="flex px-2 pt-2">
        <MultiPicker
          label="Show"
          placeholder="All on the board"
          icon={ListFilter}
          variant="ghost"
          options={FILTER_OPTIONS}
          selected={selectedDestinations}
          onChange={(destinations) => useTreeFilter.setState({ shown: destinations })}
        />
      </div>
      {missions.length > 0 ? (
        <Virtualizer layout={ListLayout} layoutOptions={LIST_LAYOUT_OPTIONS}>
          <Tree
            aria-label="Missions and their files"
            className="relative min-h-0 flex-1 overflow-y-auto"
            expandedKeys={expandedKeys}
            onExpandedChange={handleExpandedChange}
          >
            {missions.map((mission) => (
              <MissionTreeRow
                // Keyed by URL because a tree item's `id`, which is its URL, cannot change after mounting.
                key={getMissionHref(mission.name)}
                mission={mission}
                isExpanded={expandedKeys.has(getMissionHref(mission.name))}
                actions={actions}
              />
            ))}
          </Tree>
        </Virtualizer>
      ) : (
        allMissions && (
          <p className="px-4 py-2 text-faint text-xs">
            {selectedDestinations.length > 0 ? "No mission matches" : "No missions"}
          </p>
        )
      )}
      <MenuTrigger isOpen={menu !== null} onOpenChange={() => setMenu(null)}>
        <Popover triggerRef={menuAnchor} placement="bottom start">
          {menu}
        </Popover>
      </MenuTrigger>
    </>
  );
}
