import clsx from "clsx";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { Button } from "../../ui/controls/button.tsx";

const BOTTOM_THRESHOLD_PX = 40;

/**
 * Saved scroll offset of each chat in pixels from the top, by task id. A chat that was scrolled to the bottom has no
 * entry.
 */
const scrollOffsets = new Map<string, number>();

/**
 * The container uses `flex-col-reverse`, so the browser starts at the bottom and stays there while text streams in. Its
 * `scrollTop` is 0 at the bottom and negative above.
 */
export function ChatScroller({
  id,
  autoFocus,
  children,
}: {
  id: string;
  autoFocus?: boolean;
  children: ReactNode;
}) {
  const containerRef = useRef<HTMLDivElement>(null);
  const [isAtEnd, setAtEnd] = useState(true);

  useLayoutEffect(() => {
    const element = containerRef.current as HTMLDivElement;
    const getScrollRange = () => element.scrollHeight - element.clientHeight;
    if (autoFocus) element.focus({ preventScroll: true });
    const savedOffset = scrollOffsets.get(id);
    if (savedOffset !== undefined) element.scrollTop = savedOffset - getScrollRange();
    return () => {
      if (element.scrollTop > -BOTTOM_THRESHOLD_PX) scrollOffsets.delete(id);
      else scrollOffsets.set(id, element.scrollTop + getScrollRange());
    };
  }, [id, autoFocus]);

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={containerRef}
        role="log"
        aria-label="Chat"
        // Otherwise a screen reader would announce every streamed chunk.
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        className={clsx(
          "relative flex min-h-0 flex-1 flex-col-reverse overflow-y-auto",
          autoFocus ? "outline-none" : "-outline-offset-2",
        )}
        onScroll={(event) => setAtEnd(event.currentTarget.scrollTop > -BOTTOM_THRESHOLD_PX)}
      >
        <div className="grid shrink-0 grow grid-cols-1 content-start gap-2.5 px-5 py-4">{children}</div>
      </div>
      {!isAtEnd && (
        <Button
          size="small"
          icon={ArrowDown}
          className="absolute bottom-2 self-center"
          onPress={() => containerRef.current?.scrollTo({ top: 0 })}
        >
          Latest
        </Button>
      )}
    </div>
  );
}
