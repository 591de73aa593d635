import type { KeyboardEvent } from "react";
import { openTaskPanel } from "../../navigation/task-route.ts";
import { ACTIVATION_DELAY_MS } from "../../task/asks/answer-button.tsx";
import { isTextInput } from "../../ui/keyboard-shortcuts.tsx";

const NAVIGATION_KEY_PATTERN = /^(j|k|Arrow\w+|Home|End|Tab|Shift|Escape)$/;

let lastTypedAt = Number.NEGATIVE_INFINITY;

function isInViewport(control: Element): boolean {
  const controlRect = control.getBoundingClientRect();
  const listRect = control.closest("ul")?.parentElement?.getBoundingClientRect();
  return listRect !== undefined && controlRect.bottom > listRect.top && controlRect.top < listRect.bottom;
}

/**
 * Handles shortcuts on an ask row. A key answers only the focused ask, only if the control is visible, and never within
 * `ACTIVATION_DELAY_MS` of another typed key.
 */
export function handleAskRowKey(event: KeyboardEvent<HTMLElement>, task: string): void {
  const { key, target, timeStamp, currentTarget: row } = event;
  if (key === "Escape" && isTextInput(target) && row.contains(target as Node)) row.focus();
  const isRapidTyping = timeStamp - lastTypedAt < ACTIVATION_DELAY_MS;
  lastTypedAt = NAVIGATION_KEY_PATTERN.test(key) ? Number.NEGATIVE_INFINITY : timeStamp;
  if (target !== row || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Enter") openTaskPanel(task);
  const control = row.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
  if (!control) return;
  event.preventDefault();
  if (isTextInput(control)) control.focus();
  else if (!isInViewport(control)) control.scrollIntoView({ block: "nearest" });
  else if (!isRapidTyping) control.click();
}
