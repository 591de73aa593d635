import { useProjects, useSettings } from "../../api/queries.ts";
import { useBoardView } from "../../navigation/board-view.ts";
import type { TaskProperties } from "./property-controls.tsx";

const DEFAULT_PROPERTIES: Omit<TaskProperties, "project"> = {
  agent: null,
  base: null,
  newBranch: true,
  environment: null,
  labels: [],
  priority: "P2",
  mode: "act",
  permission: "ask",
  review: "accept",
  due: null,
  estimate: null,
  draft: false,
  needs: [],
  after: "done",
  auditor: null,
  maxCost: null,
  maxTokens: null,
  onePass: false,
  model: null,
  team: null,
  knowledge: null,
  requires: [],
};

/**
 * Returns the project for a new task: the first that exists of `selectedProject`, the board's project filter,
 * `lastUsedProject` and the default project. Falls back to the first project, or null.
 */
export function useDefaultProject(
  selectedProject?: string | null,
  lastUsedProject?: string | null,
): string | null {
  const projectNames = useProjects().map(({ name }) => name);
  const candidates = [
    selectedProject,
    useBoardView().project?.[0],
    lastUsedProject,
    useSettings()?.["defaults.project"],
  ];
  return candidates.find((name) => name && projectNames.includes(name)) ?? projectNames[0] ?? null;
}

/**
 * Returns the values that the property controls display, with defaults applied. Callers send only changed values; the
 * server applies its own defaults.
 */
export function useDefaultProperties(
  selectedProperties: Partial<TaskProperties>,
  lastUsedProperties: Partial<TaskProperties> = {},
): TaskProperties {
  const permission = useSettings()?.["defaults.permission"] ?? "ask";
  return {
    ...DEFAULT_PROPERTIES,
    permission,
    ...lastUsedProperties,
    ...selectedProperties,
    project: useDefaultProject(selectedProperties.project, lastUsedProperties.project),
  };
}
