import { useShortcuts } from "../keyboard-shortcuts.tsx";

function focusAdjacentRow(step: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")];
  const index = rows.indexOf(document.activeElement as HTMLElement);
  const nextRow = index < 0 ? (rows.find((row) => row.ariaCurrent) ?? rows[0]) : rows[index + step];
  nextRow?.focus();
}

/** Binds J, K and the arrow keys to move focus between the `data-row` elements of a screen. */
export function useRowNavigation(): void {
  const focusNextRow = () => focusAdjacentRow(1);
  const focusPreviousRow = () => focusAdjacentRow(-1);
  useShortcuts({ j: focusNextRow, ArrowDown: focusNextRow, k: focusPreviousRow, ArrowUp: focusPreviousRow });
}
