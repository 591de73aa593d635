import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export const TONE_CLASSES = {
  neutral: "text-faint",
  working: "text-working",
  needs: "text-needs",
  review: "text-review",
  good: "text-good",
  bad: "text-bad",
};
export type Tone = keyof typeof TONE_CLASSES;

interface Props {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

/**
 * A short label. With a `tone` it indicates a status, so `children` is required and colour is never the only signal.
 */
export function Badge({ tone = "neutral", icon: Icon, title, children }: Props) {
  return (
    <span
      title={title}
      className={clsx(
        "inline-flex h-5 min-w-0 max-w-full items-center gap-1 rounded-[5px] px-1.5 font-medium text-2xs",
        tone === "neutral" ? "border border-edge/70 text-soft" : ["bg-current/9", TONE_CLASSES[tone]],
      )}
    >
      {Icon && <Icon className="size-3" />}
      <span className="truncate">{children}</span>
    </span>
  );
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}
