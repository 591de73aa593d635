import type { ReactNode } from "react";
import { useRowNavigation } from "../../ui/lists/use-row-navigation.ts";
import { PageTitle } from "../page-layout.tsx";
import { LensTabs, NewTaskButton } from "./lens-tabs.tsx";

interface Props {
  title: string;
  /** Toolbar controls, rendered before the "New task" button. */
  toolbarControls?: ReactNode;
  children: ReactNode;
}

/** Layout for a lens whose rows have a `data-row` attribute. J, K and the arrow keys move focus between the rows. */
export function LensLayout({ title, toolbarControls, children }: Props) {
  useRowNavigation();
  return (
    <div className="@container flex min-h-0 flex-1 flex-col">
      <PageTitle title={title} />
      <h1 className="sr-only">{title}</h1>
      <div className="flex items-center gap-1 px-2.5 py-2">
        <LensTabs />
        <div className="flex min-w-0 flex-1 items-center justify-end gap-1">{toolbarControls}</div>
        <NewTaskButton />
      </div>
      {children}
    </div>
  );
}
