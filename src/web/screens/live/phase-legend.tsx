import type { RunSpan } from "../../../contract/operations/review.ts";

/** Each phase has a distinct pattern, so that phases are distinguishable without colour. */
export const PHASE_STYLES: Record<RunSpan["phase"], { label: string; className: string }> = {
  planning: { label: "Planning", className: "border border-working bg-working/20" },
  working: { label: "Working", className: "bg-working" },
  verifying: {
    label: "Verifying",
    className:
      "border border-good bg-[repeating-linear-gradient(120deg,var(--color-good)_0_2px,transparent_2px_5px)]",
  },
  advising: { label: "Advising", className: "border border-working border-dashed" },
  waiting: { label: "Waiting for you", className: "scale-y-40 bg-amber" },
};

export function PhaseLegend() {
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-2 sm:gap-x-3.5 gap-y-1 text-faint text-xs">
      {Object.values(PHASE_STYLES).map(({ label, className }) => (
        <li key={label} className="flex items-center gap-1.5">
          <span className={`h-3 w-4.5 rounded-xs ${className}`} />
          {label}
        </li>
      ))}
    </ul>
  );
}
