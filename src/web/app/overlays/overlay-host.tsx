import { setActiveOverlay, useActiveOverlay } from "../../navigation/overlay-store.ts";
import { navigateToScreen } from "../../navigation/screen-navigation.ts";
import { NAVIGATION_SCREENS } from "../../navigation/screens.ts";
import { TaskComposer } from "../../task/composer/task-composer.tsx";
import { createDeferredComponent } from "../../ui/deferred-component.tsx";
import { useChords, useShortcuts } from "../../ui/keyboard-shortcuts.tsx";
import { Dialog } from "../../ui/overlays/dialog.tsx";
import { CommandPalette } from "./command-palette.tsx";
import { ShortcutList } from "./shortcut-list.tsx";

const DailySpendTable = createDeferredComponent(
  async () => (await import("./daily-spend-table.tsx")).DailySpendTable,
);

const closeOverlay = () => setActiveOverlay(null);

/**
 * Renders the active overlay. Overlays with text input are in the initial bundle, so that keystrokes right after their
 * shortcut are not lost.
 */
export function OverlayHost() {
  useShortcuts({
    c: () => setActiveOverlay("composer"),
    "Mod+k": () => setActiveOverlay("palette"),
    "?": () => setActiveOverlay("keys"),
  });
  useChords(
    "g",
    Object.fromEntries(NAVIGATION_SCREENS.map(({ key, href }) => [key, () => navigateToScreen(href)])),
  );
  switch (useActiveOverlay()) {
    case "composer":
      return (
        <Dialog key="composer" title="New task" isContentOnly wide onClose={closeOverlay}>
          <TaskComposer onDone={closeOverlay} />
        </Dialog>
      );
    case "palette":
      return (
        <Dialog key="palette" title="Search or command" isContentOnly wide onClose={closeOverlay}>
          <CommandPalette />
        </Dialog>
      );
    case "keys":
      return (
        <Dialog key="keys" title="Keyboard shortcuts" wide onClose={closeOverlay}>
          <ShortcutList />
        </Dialog>
      );
    case "spend":
      return (
        <Dialog key="spend" title="Spend" onClose={closeOverlay}>
          <DailySpendTable />
        </Dialog>
      );
    default:
      return null;
  }
}
