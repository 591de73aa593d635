import { Plus } from "lucide-react";
import { useLocation, useSearch } from "wouter";
import { LENS_ROUTES } from "../../navigation/board-view.ts";
import { setActiveOverlay } from "../../navigation/overlay-store.ts";
import { Button } from "../../ui/controls/button.tsx";
import { ShortcutKeys } from "../../ui/keyboard-shortcuts.tsx";
import { Tabs } from "../../ui/layout/tabs.tsx";

/** Tabs for switching lenses. Each link preserves the query string, which holds the project and the board's filters. */
export function LensTabs() {
  const [path] = useLocation();
  const search = useSearch() && location.search;
  const tabs = LENS_ROUTES.map(({ href, label }) => ({
    label,
    href: href + search,
    isCurrent: path.startsWith(href),
  }));
  return <Tabs label="Lenses" tabs={tabs} isSegmented />;
}

export function NewTaskButton() {
  return (
    <Button variant="primary" icon={Plus} onPress={() => setActiveOverlay("composer")}>
      <span className="@max-5xl:sr-only flex items-center gap-1.5">
        New task <ShortcutKeys keys="C" hint />
      </span>
    </Button>
  );
}
