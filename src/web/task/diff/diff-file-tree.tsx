import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { Folder, FolderOpen, MessageSquare } from "lucide-react";
import { memo, useEffect, useMemo, useRef, useState } from "react";
import type { FileChange } from "../../../contract/views/diffs.ts";
import type { LineComment } from "../../../core/task/task-schemas.ts";
import { toSingleLine } from "../../ui/text/escaped-text.tsx";
import { capitalizeText } from "../labels.ts";

interface TreeEntry {
  path: string;
  name: string;
  depth: number;
  file?: FileChange;
}

const ROW_HEIGHT_PX = 26;
const STATUS_TONES = {
  added: "text-good",
  deleted: "text-bad",
  modified: "text-faint",
  renamed: "text-faint",
};

/**
 * Returns the visible tree entries in diff order. A directory whose only child is another directory shares one entry
 * with that child.
 */
function buildTreeEntries(
  files: FileChange[],
  collapsedPaths: ReadonlySet<string>,
  prefix = "",
  depth = 0,
): TreeEntry[] {
  const getPathSegment = (path: string, startIndex: number) =>
    /^[^/]*\/?/.exec(path.slice(startIndex))?.[0] ?? "";
  return [...Map.groupBy(files, (file) => getPathSegment(file.path, prefix.length))].flatMap(
    ([segment, descendants]) => {
      let path = prefix + segment;
      if (!segment.endsWith("/")) return { path, name: segment, depth, file: descendants[0] };
      for (;;) {
        const nextSegment = getPathSegment(descendants[0]?.path ?? "", path.length);
        if (
          !nextSegment.endsWith("/") ||
          !descendants.every((file) => file.path.startsWith(path + nextSegment))
        )
          break;
        path += nextSegment;
      }
      const directory = { path, name: path.slice(prefix.length, -1), depth };
      return [
        directory,
        ...(collapsedPaths.has(path) ? [] : buildTreeEntries(descendants, collapsedPaths, path, depth + 1)),
      ];
    },
  );
}

interface Props {
  files: FileChange[];
  currentPath: string | undefined;
  comments: LineComment[];
  className: string;
  onSelect(path: string): void;
}

export const DiffFileTree = memo(function DiffFileTree({
  files,
  currentPath,
  comments,
  className,
  onSelect,
}: Props) {
  const scrollContainerRef = useRef<HTMLElement>(null);
  const [collapsedPaths, setCollapsedPaths] = useState<ReadonlySet<string>>(new Set());
  const entries = useMemo(() => buildTreeEntries(files, collapsedPaths), [files, collapsedPaths]);
  const virtualizer = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scrollContainerRef.current,
    estimateSize: () => ROW_HEIGHT_PX,
    overscan: 10,
    paddingStart: 6,
    useFlushSync: false,
  });
  const currentIndex = entries.findIndex(({ path }) => path === currentPath);
  useEffect(() => {
    if (currentIndex >= 0) virtualizer.scrollToIndex(currentIndex);
  }, [virtualizer, currentIndex]);

  return (
    <nav ref={scrollContainerRef} aria-label="Files" className={clsx("overflow-y-auto px-1.5", className)}>
      <ul style={{ height: virtualizer.getTotalSize(), paddingTop: virtualizer.getVirtualItems()[0]?.start }}>
        {virtualizer.getVirtualItems().map(({ index }) => {
          const { path, name, depth, file } = entries[index] as TreeEntry;
          const Icon = collapsedPaths.has(path) ? Folder : FolderOpen;
          return (
            <li key={path}>
              <button
                type="button"
                title={file ? `${capitalizeText(file.status)}: ${path}` : path}
                aria-current={path === currentPath || undefined}
                aria-expanded={file ? undefined : !collapsedPaths.has(path)}
                style={{ height: ROW_HEIGHT_PX, paddingLeft: 6 + depth * 12 }}
                className="-outline-offset-2 flex w-full items-center gap-1.5 rounded-md pr-1.5 text-soft text-xs hover:bg-wash aria-[current]:bg-wash aria-[current]:text-ink"
                onClick={() =>
                  file
                    ? onSelect(path)
                    : setCollapsedPaths(collapsedPaths.symmetricDifference(new Set([path])))
                }
              >
                {file ? (
                  <span
                    aria-hidden
                    className={`w-3.5 shrink-0 font-mono text-2xs uppercase ${STATUS_TONES[file.status]}`}
                  >
                    {file.status.charAt(0)}
                  </span>
                ) : (
                  <Icon className="text-faint" />
                )}
                <span className="truncate">{toSingleLine(name)}</span>
                {comments.some((comment) => comment.path === path) && (
                  <MessageSquare aria-label="Has comments" className="ml-auto size-3 text-faint" />
                )}
              </button>
            </li>
          );
        })}
      </ul>
    </nav>
  );
});
