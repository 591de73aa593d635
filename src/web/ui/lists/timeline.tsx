import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { formatCount } from "../badge.tsx";
import { Button } from "../controls/button.tsx";
import { RelativeTime } from "../text/time.tsx";

/** Returns the `limit` for a newest-first list, and a function that doubles it. */
export function useExpandableLimit(initialLimit = 100) {
  const [limit, setLimit] = useState(initialLimit);
  return [limit, () => setLimit(limit * 2)] as const;
}

interface ShowEarlierButtonProps {
  /** Number of items that are not shown. If 0, the button is not rendered. */
  hiddenCount: number;
  isPending?: boolean;
  className?: string;
  onPress(): void;
}

export function ShowEarlierButton({ hiddenCount, ...buttonProps }: ShowEarlierButtonProps) {
  if (hiddenCount <= 0) return null;
  return (
    <Button size="small" {...buttonProps}>
      Show earlier ({formatCount(hiddenCount)} more)
    </Button>
  );
}

export function TimelineList({ children, ...buttonProps }: ShowEarlierButtonProps & { children: ReactNode }) {
  return (
    <>
      <ol aria-label="Timeline, newest first">{children}</ol>
      <ShowEarlierButton {...buttonProps} />
    </>
  );
}

interface TimelineEntryProps {
  /** An icon that replaces the default dot. */
  marker?: ReactNode;
  isMajor?: boolean;
  actor?: ReactNode;
  at: string;
  children: ReactNode;
}

export function TimelineEntry({ marker, isMajor, actor, at, children }: TimelineEntryProps) {
  return (
    <li className="group relative flex gap-3 pb-3">
      <span className="absolute top-3 left-1.75 h-full border-l group-last:hidden" />
      <span className="relative grid h-5 w-3.75 shrink-0 place-items-center bg-canvas">
        {marker || <span className="size-1.5 rounded-full bg-edge" />}
      </span>
      <div className={clsx("min-w-0 flex-1", isMajor ? "font-medium" : "text-soft")}>{children}</div>
      <p className="flex h-5 shrink-0 items-center gap-2 text-faint text-xs">
        <span className="max-w-32 truncate max-sm:max-w-16">{actor}</span>
        <RelativeTime at={at} />
      </p>
    </li>
  );
}
