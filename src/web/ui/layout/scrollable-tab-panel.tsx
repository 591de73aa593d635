import type { ReactNode } from "react";

/** Vertically scrolling tab content. Receives focus on mount so that the arrow keys scroll it. */
export function ScrollableTabPanel({ label, children }: { label: string; children: ReactNode }) {
  return (
    <section
      ref={focusWithoutScrolling}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className="relative min-h-0 flex-1 overflow-y-auto outline-none"
    >
      <div className="mx-auto grid max-w-4xl grid-cols-1 gap-5 px-5 py-4">{children}</div>
    </section>
  );
}

export function focusWithoutScrolling(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
}
