import { useQueries } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import type { FileChange, TaskDiff } from "../../../contract/views/diffs.ts";
import { createQueryOptions, queryClient } from "../../api/queries.ts";
import { sendCommand } from "../../api/send-command.ts";
import { showErrorToast } from "../../ui/overlays/toast.tsx";
import { formatApiError } from "../../ui/text/format-api-error.ts";
import { decodeBase64Text } from "../files/file-types.ts";
import { buildDiffRows, type DiffRow } from "./diff-rows.ts";
import { type DiffHunk, expandGap } from "./hunks.ts";

/** Matches generated files, which are collapsed by default. */
const GENERATED_FILE_PATTERN =
  /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$|\.(lock|min\.js|min\.css|map)$/;

interface ExpandedGap {
  file: FileChange;
  hunk: DiffHunk;
}

function combineFileResults(results: { data?: TaskDiff }[]): FileChange[] {
  return results.flatMap(({ data }) => data?.files ?? []);
}

/**
 * Returns the rows of a diff, taking into account the files and gaps that the user has collapsed, expanded or loaded.
 */
export function useDiffRows(id: string, listedFiles: FileChange[], sinceReview: boolean, isSplit: boolean) {
  const [toggledPaths, setToggledPaths] = useState<ReadonlySet<string>>(new Set());
  const [requestedPaths, setRequestedPaths] = useState<string[]>([]);
  const [gaps, setGaps] = useState<ReadonlyMap<string, ExpandedGap>>(new Map());
  const createFileDiffQuery = (path: string) => createQueryOptions("task.diff", { id, path, sinceReview });
  const loadedFiles = useQueries({
    queries: requestedPaths.map(createFileDiffQuery),
    combine: combineFileResults,
  });

  const rows = useMemo(() => {
    const files = listedFiles.map((file) => loadedFiles.find(({ path }) => path === file.path) ?? file);
    // Discard gaps that were expanded before their file changed, since their lines are stale.
    const validGaps = [...gaps].filter(([, { file }]) => files.includes(file));
    return buildDiffRows(files, {
      isSplit,
      isOpen: ({ path }) => GENERATED_FILE_PATTERN.test(path) === toggledPaths.has(path),
      expandedGaps: new Map(validGaps.map(([key, { hunk }]) => [key, hunk])),
    });
  }, [listedFiles, loadedFiles, gaps, toggledPaths, isSplit]);

  async function loadFileDiff(path: string): Promise<void> {
    setRequestedPaths((paths) => [...new Set([...paths, path])]);
    await queryClient.fetchQuery(createFileDiffQuery(path)).catch((error) => {
      showErrorToast(formatApiError(error));
      setRequestedPaths((paths) => paths.filter((otherPath) => otherPath !== path));
    });
  }

  /** Collapses or expands a file, loads an omitted patch or expands a gap, depending on `row.type`. */
  async function toggleRow(row: DiffRow): Promise<void> {
    const { file } = row;
    if (row.type === "file") setToggledPaths((paths) => paths.symmetricDifference(new Set([file.path])));
    if (row.type === "body" && file.patch === null && !file.binary) await loadFileDiff(file.path);
    if (row.type !== "gap") return;
    const fileContent = await sendCommand("task.file", { id, path: file.path });
    if (fileContent)
      setGaps((previousGaps) =>
        new Map(previousGaps).set(row.key, {
          file,
          hunk: expandGap(row.gap, decodeBase64Text(fileContent.data)),
        }),
      );
  }

  return { rows, toggleRow, isLoading: (path: string) => requestedPaths.includes(path) };
}
