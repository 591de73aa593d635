import clsx from "clsx";
import { ChevronRight, UnfoldVertical } from "lucide-react";
import type { FileChange } from "../../../contract/views/diffs.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { toSingleLine } from "../../ui/text/escaped-text.tsx";
import { FilePreview } from "../files/file-preview.tsx";
import { getPreviewKind } from "../files/file-types.ts";
import { DiffStatLabel } from "../indicators/task-indicators.tsx";
import { capitalizeText } from "../labels.ts";
import type { DiffGap } from "./hunks.ts";

export function ChangedFileLabel({ file }: { file: FileChange }) {
  return (
    <>
      <span className="wrap-anywhere min-w-0 font-mono text-ink text-xs">
        {file.oldPath && `${toSingleLine(file.oldPath)} → `}
        {toSingleLine(file.path)}
      </span>
      {file.status !== "modified" && (
        <span className="flex shrink-0">
          <Badge>{capitalizeText(file.status)}</Badge>
        </span>
      )}
      <span className="flex-1" />
      {!file.binary && file.added + file.removed > 0 && <DiffStatLabel stat={file} />}
    </>
  );
}

interface DiffFileHeaderProps {
  file: FileChange;
  isOpen: boolean;
  onToggle(): void;
}

export function DiffFileHeader({ file, isOpen, onToggle }: DiffFileHeaderProps) {
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-expanded={isOpen}
      className={clsx(
        "flex min-h-8.5 w-full items-center gap-2 border-t bg-well px-3 py-1.5 text-left text-faint",
        isOpen && "border-b",
      )}
      onClick={onToggle}
    >
      <ChevronRight className={clsx("size-3", isOpen && "rotate-90")} />
      <ChangedFileLabel file={file} />
    </button>
  );
}

export function DiffGapRow({ gap: { count, heading }, onOpen }: { gap: DiffGap; onOpen(): void }) {
  return (
    <button
      type="button"
      tabIndex={-1}
      className="flex h-6 w-full items-center gap-2 bg-wash/50 px-3 text-faint text-xs hover:text-ink"
      onClick={onOpen}
    >
      <UnfoldVertical className="size-3" />
      <span className="shrink-0">
        {count === null ? "Show the rest" : `Show ${pluralize(count, "unchanged line")}`}
      </span>
      <span className="truncate font-mono text-2xs">{heading}</span>
    </button>
  );
}

function describeEmptyDiff({ binary, status, patch }: FileChange): string {
  const [, oldMode, newMode] = /^old mode (\d+)\nnew mode (\d+)$/m.exec(patch ?? "") ?? [];
  if (oldMode) return `Its mode changed from ${oldMode} to ${newMode}.`;
  if (binary) return "A binary file.";
  return status === "renamed" ? "Moved, with no line changed." : "An empty file.";
}

interface DiffFileFallbackProps {
  id: string;
  file: FileChange;
  sinceReview: boolean;
  isLoading: boolean;
  onLoad(): void;
}

/**
 * Rendered for a file without diff lines: a preview of a binary file, the reason there are no lines, or a button that
 * loads an omitted patch.
 */
export function DiffFileFallback({ id, file, sinceReview, isLoading, onLoad }: DiffFileFallbackProps) {
  if (file.binary && getPreviewKind(file.path)) {
    const hasBothVersions = file.status !== "added" && file.status !== "deleted";
    const versions = [
      file.status !== "added" && {
        caption: "Before",
        path: file.oldPath ?? file.path,
        before: true,
        sinceReview,
      },
      file.status !== "deleted" && { caption: "After", path: file.path },
    ].filter((version) => version !== false);
    return (
      <div className={clsx("grid items-start gap-3 p-3", hasBothVersions ? "grid-cols-2" : "grid-cols-1")}>
        {versions.map(({ caption, ...source }) => (
          <figure key={caption} className="grid min-w-0 grid-cols-1 gap-1">
            {hasBothVersions && <figcaption className="text-faint text-xs">{caption}</figcaption>}
            <FilePreview source={{ id, ...source }} />
          </figure>
        ))}
      </div>
    );
  }
  if (file.patch !== null || file.binary)
    return <p className="px-3 py-2 text-faint">{describeEmptyDiff(file)}</p>;
  return (
    <p className="flex flex-wrap items-center gap-3 px-3 py-2 text-faint">
      Left out to keep the diff quick.
      <Button size="small" isPending={isLoading} onPress={onLoad}>
        Show {pluralize(file.added + file.removed, "changed line")}
      </Button>
    </p>
  );
}
