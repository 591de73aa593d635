import type { ReactNode } from "react";

/** Placeholder for a section that has no rows. */
export function EmptySectionMessage({ children }: { children: ReactNode }) {
  return <p className="px-4 py-3 text-faint">{children}</p>;
}
