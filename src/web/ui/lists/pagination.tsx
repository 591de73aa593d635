import { ChevronLeft, ChevronRight } from "lucide-react";
import { formatCount } from "../badge.tsx";
import { IconButton } from "../controls/button.tsx";

interface Props {
  offset: number;
  size: number;
  total: number;
  onChange(offset: number): void;
}

/** Previous and next page buttons for a list that shares its screen with other content. */
export function Pagination({ offset, size, total, onChange }: Props) {
  if (total <= size) return null;
  return (
    <div className="flex shrink-0 items-center text-faint text-xs tabular-nums">
      <span aria-live="polite" className="mr-1.5">
        {formatCount(offset + 1)}–{formatCount(Math.min(offset + size, total))} of {formatCount(total)}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        isDisabled={offset === 0}
        onPress={() => onChange(offset - size)}
      />
      <IconButton
        icon={ChevronRight}
        label="Next page"
        isDisabled={offset + size >= total}
        onPress={() => onChange(offset + size)}
      />
    </div>
  );
}
