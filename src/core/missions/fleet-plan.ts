/**
 * Assigns agents and operations to the rows of a mission's fleet. Shared by the dispatch dialog, `mission plan` and the
 * launch.
 */

import type { FleetRow } from "../task/task-schemas.ts";
import { pluralize } from "../text/pluralize.ts";

export const MAX_FLEET_SIZE = 1000;

interface PlannedOperation {
  id: string;
  agent: string | null;
}

interface FleetSize {
  /** The number of terminals, including the commander. */
  count: number;
  from: "launch" | "mission" | "operations" | "default";
  /**
   * The size derived from the open operations, or else from the saved default. `derived` is capped at `maxWorkers`;
   * `uncapped` is not.
   */
  derived: number;
  uncapped: number;
}

interface FleetSizeInput {
  openOperations: number;
  /** `preset` is the mission's `fleet` field. `launch` overrides `preset` for one launch. */
  preset: number | null;
  launch?: number | null;
  maxWorkers: number;
  savedDefault: number;
}

export function isValidFleetSize(count: number | null | undefined): count is number {
  return Number.isInteger(count) && Number(count) >= 1 && Number(count) <= MAX_FLEET_SIZE;
}

/** Resolves the fleet size. An explicit `launch` or `preset` value is never reduced to `maxWorkers`. */
export function resolveFleetSize({
  openOperations,
  preset,
  launch,
  maxWorkers,
  savedDefault,
}: FleetSizeInput): FleetSize {
  const uncapped = openOperations > 0 ? 1 + openOperations : savedDefault;
  const derived = Math.min(uncapped, maxWorkers);
  if (isValidFleetSize(launch)) return { count: launch, from: "launch", derived, uncapped };
  if (isValidFleetSize(preset)) return { count: preset, from: "mission", derived, uncapped };
  return { count: derived, from: openOperations > 0 ? "operations" : "default", derived, uncapped };
}

/**
 * Returns the number of operations that run concurrently. The minimum is 1, so a commander-only fleet runs its
 * operations sequentially.
 */
export function getWorkerCount(terminalCount: number, maxWorkers: number): number {
  return Math.max(1, Math.min(terminalCount, maxWorkers) - 1);
}

export function listFleetSizeWarnings({ count, from, uncapped }: FleetSize, maxWorkers: number): string[] {
  if (count > maxWorkers)
    return [
      `${count} terminals are over the cap of ${maxWorkers} (missions.maxWorkers), so the extra runs queue.`,
    ];
  const isCapped = (from === "operations" || from === "default") && uncapped > count;
  return isCapped
    ? [`It would have been ${uncapped} terminals, but missions.maxWorkers caps it at ${maxWorkers}.`]
    : [];
}

function listUnassignedOperations<Operation extends { id: string }>(
  rows: FleetRow[],
  operations: Operation[],
): Operation[] {
  const assignedIds = new Set(rows.map((row) => row.operation));
  return operations.filter(({ id }) => !assignedIds.has(id));
}

/**
 * Resizes the fleet to `count` rows. Removes rows from the end, except the commander's. Added rows get the unassigned
 * operations in order.
 */
export function resizeFleet(
  rows: FleetRow[],
  count: number,
  operations: PlannedOperation[],
  agent: string,
): FleetRow[] {
  let workerCount = 0;
  const retainedRows = rows.filter((row) => row.isCommander || ++workerCount < count);
  if (!retainedRows.some((row) => row.isCommander))
    retainedRows.unshift({ agent, operation: null, isCommander: true });
  const unassignedOperations = listUnassignedOperations(retainedRows, operations);
  const addedRows = Array.from({ length: count - retainedRows.length }, (_, index) => ({
    agent: unassignedOperations[index]?.agent ?? agent,
    operation: unassignedOperations[index]?.id ?? null,
    isCommander: false,
  }));
  return [...retainedRows, ...addedRows];
}

/** Makes the row at `rowIndex` the commander and unassigns its operation, because a commander has no operation. */
export function withCommander(rows: FleetRow[], rowIndex: number): FleetRow[] {
  if (!rows[rowIndex]) return rows;
  return rows.map((row, index) =>
    index === rowIndex ? { ...row, operation: null, isCommander: true } : { ...row, isCommander: false },
  );
}

/** Assigns `operation` to the row at `rowIndex` and unassigns it from any other row. */
export function withOperation(rows: FleetRow[], rowIndex: number, operation: string | null): FleetRow[] {
  if (rows[rowIndex]?.isCommander !== false) return rows;
  return rows.map((row, index) => {
    if (index === rowIndex) return { ...row, operation };
    return row.operation === operation ? { ...row, operation: null } : row;
  });
}

/**
 * Unassigns every operation that is not in `operations` because it closed after planning. The affected rows become
 * floaters.
 */
export function unassignClosedOperations(rows: FleetRow[], operations: { id: string }[]) {
  const isClosed = (id: string | null): id is string =>
    id !== null && !operations.some((openOperation) => openOperation.id === id);
  return {
    rows: rows.map((row) => (isClosed(row.operation) ? { ...row, operation: null } : row)),
    closed: rows.map((row) => row.operation).filter(isClosed),
  };
}

export function countAssignments(rows: FleetRow[], operations: { id: string }[]) {
  return {
    assigned: rows.filter((row) => row.operation).length,
    orphaned: listUnassignedOperations(rows, operations).length,
    floaters: rows.filter((row) => !row.operation && !row.isCommander).length,
  };
}

export function describeAssignments(rows: FleetRow[], operations: { id: string }[]): string {
  const { assigned, orphaned, floaters } = countAssignments(rows, operations);
  const counts = `${assigned} assigned, ${orphaned} orphaned, ${pluralize(floaters, "floater")}.`;
  if (operations.length === 0) return `${counts} The commander splits the mission up.`;
  return orphaned > 0 ? `${counts} The commander hands out the orphans.` : counts;
}

/** Validates client-supplied `rows`. Returns an error message, or null if `rows` are valid. */
export function validateFleetRows(rows: FleetRow[]): string | null {
  const [commander, secondCommander] = rows.filter((row) => row.isCommander);
  if (!commander || secondCommander) return "A fleet has exactly one commander.";
  if (commander.operation) return "The commander holds no operation.";
  const assignedIds = rows.flatMap((row) => row.operation ?? []);
  const duplicateId = assignedIds.find((id, index) => assignedIds.indexOf(id) < index);
  return duplicateId ? `${duplicateId} is in two rows. One operation has one agent.` : null;
}
