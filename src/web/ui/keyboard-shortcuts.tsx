import clsx from "clsx";
import { useEffect, useEffectEvent, useRef } from "react";

const MODIFIER_KEY_LABEL = navigator.platform.startsWith("Mac") ? "⌘" : "Ctrl";

/**
 * Renders space-separated `keys`, such as "Mod K". With `hint`, they are hidden from screen readers and on small
 * screens.
 */
export function ShortcutKeys({ keys, hint }: { keys: string; hint?: boolean }) {
  return (
    <span aria-hidden={hint} className={clsx("inline-flex gap-0.5", hint && "max-md:hidden")}>
      {keys.split(" ").map((key) => (
        <kbd
          key={key}
          className="min-w-4 rounded border border-current/25 px-1 text-center font-medium font-sans text-2xs/3.5"
        >
          {key === "Mod" ? MODIFIER_KEY_LABEL : key}
        </kbd>
      ))}
    </span>
  );
}

type KeyPress = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "preventDefault">;
export type KeyBindings = Record<string, (() => unknown) | false | undefined>;

function getShortcutName(event: KeyPress): string {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  return `${event.ctrlKey || event.metaKey ? "Mod+" : ""}${event.altKey ? "Alt+" : ""}${key}`;
}

/**
 * Runs the entry of `bindings` that matches `event` and calls `preventDefault()`. Returns false if no binding matches.
 */
export function runKeyBinding(event: KeyPress, bindings: KeyBindings): boolean {
  const binding = bindings[getShortcutName(event)];
  if (!binding) return false;
  event.preventDefault();
  binding();
  return true;
}

export function isTextInput(target: EventTarget): boolean {
  return (target as Element).matches("textarea, select, input:not([type=checkbox], [type=radio])");
}

function isPageShortcutEvent(event: KeyboardEvent): boolean {
  const target = event.target as Element;
  // Browser autofill dispatches key events without a `key`.
  if (!event.key || target.closest("[role=dialog], [role=alertdialog], [role=menu]")) return false;
  return !isTextInput(target) || getShortcutName(event).startsWith("Mod+");
}

function useKeyDown(onKeyDown: (event: KeyboardEvent) => void, capture: boolean): void {
  const handleKeyDown = useEffectEvent(onKeyDown);
  useEffect(() => {
    const listener = (event: KeyboardEvent) => isPageShortcutEvent(event) && handleKeyDown(event);
    addEventListener("keydown", listener, capture);
    return () => removeEventListener("keydown", listener, capture);
  }, [capture]);
}

/** Registers page-wide shortcuts, such as "c" or "Mod+k". Text inputs and open overlays take precedence. */
export function useShortcuts(bindings: KeyBindings): void {
  useKeyDown((event) => {
    // Arrow keys inside the task panel scroll the panel instead of triggering shortcuts.
    const isScrollKey = event.key.startsWith("Arrow") && (event.target as Element).closest("[data-panel]");
    if (!event.defaultPrevented && !isScrollKey) runKeyBinding(event, bindings);
  }, false);
}

/**
 * Registers `bindings` for the key pressed after `leader`. There is no timeout, and the second key never reaches the
 * focused card or ask.
 */
export function useChords(leader: string, bindings: KeyBindings): void {
  const isLeaderPressed = useRef(false);
  useEffect(() => {
    const cancelChord = () => {
      isLeaderPressed.current = false;
    };
    addEventListener("pointerdown", cancelChord, true);
    return () => removeEventListener("pointerdown", cancelChord, true);
  }, []);
  useKeyDown((event) => {
    if (event.key === "Shift") return;
    const name = getShortcutName(event);
    const completesChord = isLeaderPressed.current && name.length === 1;
    isLeaderPressed.current = name === leader;
    if (!completesChord) return;
    event.stopImmediatePropagation();
    runKeyBinding(event, bindings);
  }, true);
}
