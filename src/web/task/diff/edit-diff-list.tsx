import { createTwoFilesPatch } from "diff";
import { useMemo, useState } from "react";
import type { FileEdit } from "../../../core/task/action.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { Button } from "../../ui/controls/button.tsx";
import { CodeBlock } from "../../ui/text/code-block.tsx";
import { DiffLineRow } from "./diff-line-row.tsx";
import { buildDiffRows, type DiffRow } from "./diff-rows.ts";

const INITIAL_LINE_COUNT = 500;
const DIFF_TIMEOUT_MS = 300;

/** Returns the diff rows of an edit, or null if computing the diff exceeds `DIFF_TIMEOUT_MS`. */
function buildEditRows(path: string, oldText: string | null, newText: string): DiffRow[] | null {
  const patch = createTwoFilesPatch("", "", oldText ?? "", newText, "", "", {
    context: 3,
    timeout: DIFF_TIMEOUT_MS,
  });
  if (patch === undefined) return null;
  const status = oldText ? "modified" : "added";
  const file = { path, patch, status, oldPath: null, binary: false, added: 0, removed: 0 } as const;
  const rows = buildDiffRows([file], { isSplit: false, isOpen: () => true, expandedGaps: new Map() });
  return rows.filter((row) => row.type === "lines" || (row.type === "gap" && row.gap.count !== null));
}

/** Shows the diff of a file edit that an agent made or requested permission for. */
function EditDiff({ edit: { path, oldText, newText } }: { edit: FileEdit }) {
  const [limit, setLimit] = useState(INITIAL_LINE_COUNT);
  const rows = useMemo(() => buildEditRows(path, oldText, newText), [path, oldText, newText]);
  return (
    <div className="overflow-hidden rounded-md border bg-surface">
      <p className="wrap-anywhere border-b bg-well px-2.5 py-1 font-mono text-2xs text-soft">{path}</p>
      {rows === null && <CodeBlock>{newText}</CodeBlock>}
      {rows?.length === 0 && <p className="px-3 py-2 text-faint">No lines changed.</p>}
      {rows?.slice(0, limit).map((row) =>
        row.type === "lines" ? (
          <DiffLineRow key={row.key} row={row} cursor={null} />
        ) : (
          <p key={row.key} className="bg-wash/50 px-3 text-2xs text-faint">
            ⋯
          </p>
        ),
      )}
      {rows && rows.length > limit && (
        <Button variant="ghost" className="m-1" onPress={() => setLimit(limit * 4)}>
          Show more ({pluralize(rows.length - limit, "line")} left)
        </Button>
      )}
    </div>
  );
}

export function EditDiffList({ edits }: { edits: FileEdit[] }) {
  return edits.map((edit, index) => <EditDiff key={index} edit={edit} />);
}
