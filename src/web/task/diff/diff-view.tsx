import { Columns2, FileDiff, ListTree, Rows2 } from "lucide-react";
import { useState } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { IconButton } from "../../ui/controls/button.tsx";
import { Switch } from "../../ui/forms/field.tsx";
import { isTextInput, type KeyBindings, runKeyBinding, ShortcutKeys } from "../../ui/keyboard-shortcuts.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { useElementWidth } from "../../ui/use-element-width.ts";
import { DiffStatLabel } from "../indicators/task-indicators.tsx";
import { DiffList } from "./diff-list.tsx";
import { useTaskDiff } from "./use-task-diff.ts";

const MIN_SPLIT_VIEW_WIDTH_PX = 500;
const MIN_FILE_TREE_WIDTH_PX = 760;

const useSplitPreference = create(persist(() => ({ isOn: false }), { name: "missionctl.split" }));

/** Shows the task's full diff. Fills a flex column and accepts line comments while the task is in review. */
export function DiffView({ task, autoFocus = false }: { task: TaskView; autoFocus?: boolean }) {
  const [containerRef, width] = useElementWidth();
  const [isSinceReviewRequested, setSinceReviewRequested] = useState(history.state?.sinceReview === true);
  const [treeOverride, setTreeOverride] = useState<boolean | null>(null);
  const sinceReview = isSinceReviewRequested && task.reviewed !== null;
  const diff = useTaskDiff(task.id, sinceReview);
  const canSplit = width >= MIN_SPLIT_VIEW_WIDTH_PX;
  const isSplit = useSplitPreference((split) => split.isOn) && canSplit;
  const canFitTree = width >= MIN_FILE_TREE_WIDTH_PX;
  const showsTree = treeOverride ?? (canFitTree && !isSplit);
  const toggleSplit = () => useSplitPreference.setState({ isOn: !isSplit });
  const toggleTree = () => setTreeOverride(!showsTree);
  const bindings: KeyBindings = {
    s: canSplit && toggleSplit,
    t: toggleTree,
    u() {
      setSinceReviewRequested(!sinceReview);
      // Move focus to the container, because the focused `DiffList` is about to be remounted.
      containerRef.current?.focus();
    },
  };
  const stat = diff.data?.stat;

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only handles key events that bubble from its child controls
    <div
      ref={containerRef}
      tabIndex={-1}
      className="flex min-h-0 min-w-0 flex-1 flex-col outline-none"
      onKeyDown={(event) => isTextInput(event.target) || runKeyBinding(event, bindings)}
    >
      <div className="flex h-9 shrink-0 items-center gap-1.5 px-2 text-soft text-xs">
        <IconButton
          icon={ListTree}
          label={showsTree ? "Hide the files" : "Show the files"}
          keys="T"
          onPress={toggleTree}
        />
        <p className="flex min-w-0 flex-1 items-center gap-2">
          {stat && (
            <>
              <span className="truncate">{pluralize(stat.files, "file")}</span> <DiffStatLabel stat={stat} />
            </>
          )}
        </p>
        {canFitTree && task.status === "review" && (
          <p className="mr-1 flex items-center gap-1.5 text-faint [&>span:not(:first-child)]:ml-2">
            <ShortcutKeys keys="N" /> next change <ShortcutKeys keys="↵" /> comment
          </p>
        )}
        {task.reviewed && (
          <Switch label="Since my last review" isOn={sinceReview} onChange={setSinceReviewRequested} />
        )}
        {canSplit && (
          <IconButton
            icon={isSplit ? Rows2 : Columns2}
            label={isSplit ? "Unified view" : "Split view"}
            keys="S"
            onPress={toggleSplit}
          />
        )}
      </div>
      <QueryBoundary query={diff}>
        {({ files }) =>
          files.length === 0 ? (
            <EmptyState
              icon={FileDiff}
              title="No changes"
              text={
                sinceReview
                  ? "The agent has changed nothing since you returned it."
                  : "What the task changes shows here, committed or not."
              }
            />
          ) : (
            <DiffList
              key={String(sinceReview)}
              {...{ task, files, sinceReview, isSplit }}
              autoFocus={autoFocus || document.activeElement === containerRef.current}
              tree={showsTree ? (canFitTree ? "beside" : "over") : null}
              onFileSelect={() => canFitTree || setTreeOverride(null)}
            />
          )
        }
      </QueryBoundary>
    </div>
  );
}
