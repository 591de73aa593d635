import { ArrowDownToLine, Ellipsis, GitBranch, GitMerge, Upload } from "lucide-react";
import { SubmenuTrigger } from "react-aria-components";
import type { MergeStatus } from "../../../contract/views/merge.ts";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { useUncachedApi } from "../../api/queries.ts";
import { IconButton } from "../../ui/controls/button.tsx";
import { DropdownMenu, MenuItem, MenuSection, MenuSeparator, Submenu } from "../../ui/controls/menu.tsx";
import { OptionList, toPickerOptions } from "../../ui/controls/picker.tsx";
import {
  mergeIntoBranch,
  mergeTask,
  pushBranch,
  setSquashPreference,
  updateFromBase,
  useSquashPreference,
} from "./merge-commands.ts";

export interface MergeControlProps {
  task: TaskView;
  status: MergeStatus;
  /** Display name of the base branch. */
  base: string;
}

const PUSH_HINTS = { no: undefined, yes: "Pushed", behind: "Newer work", diverged: "Differs" };

function TargetBranchList({ task }: { task: TaskView }) {
  const branches = useUncachedApi("project.branches", { name: task.project ?? "" }).data?.items ?? [];
  return (
    <OptionList
      label="Branch"
      options={toPickerOptions(branches.filter((branch) => branch !== task.base && branch !== task.branch))}
      selected={[]}
      onChange={([targetBranch]) => targetBranch && mergeIntoBranch(task, targetBranch)}
    />
  );
}

export function BranchMenu({
  task,
  status: { merged, behind, remote, pushed, conflicts, obstacle, isPlainFolder: isPlainDirectory },
  base,
}: MergeControlProps) {
  const shouldSquash = useSquashPreference(task);
  if (merged && !remote) return null;
  return (
    <DropdownMenu
      aria-label="Branch actions"
      className="w-68"
      trigger={<IconButton icon={Ellipsis} label="Branch actions" />}
    >
      {!merged && task.status === "review" && (
        <MenuItem
          label="Merge without accepting"
          icon={GitMerge}
          isDisabled={conflicts.length > 0 || obstacle !== null}
          onAction={() => mergeTask(task)}
        />
      )}
      {!merged && !isPlainDirectory && (
        <SubmenuTrigger>
          <MenuItem label="Merge into another branch" icon={GitBranch} />
          <Submenu>
            <TargetBranchList task={task} />
          </Submenu>
        </SubmenuTrigger>
      )}
      {!merged && (
        <MenuItem
          label={`Update from ${base}`}
          icon={ArrowDownToLine}
          hint={behind === 0 ? "Up to date" : undefined}
          isDisabled={behind === 0 || conflicts.length > 0}
          onAction={() => updateFromBase(task, base)}
        />
      )}
      {remote && (
        <MenuItem
          label="Push its branch"
          icon={Upload}
          hint={PUSH_HINTS[pushed]}
          onAction={() => pushBranch(task)}
        />
      )}
      {remote && merged && (
        <MenuItem label={`Push ${merged.into}`} icon={Upload} onAction={() => pushBranch(task, true)} />
      )}
      {!merged && (
        <>
          <MenuSeparator />
          <MenuSection
            title={`Merge in ${task.project} with`}
            selectionMode="single"
            disallowEmptySelection
            selectedKeys={[shouldSquash ? "squash" : "merge"]}
            onSelectionChange={(keys) => setSquashPreference(task, keys !== "all" && keys.has("squash"))}
          >
            <MenuItem id="merge" label="A merge commit" description="Keeps the branch's commits" />
            <MenuItem id="squash" label="A squash" description="One commit, named by the task" />
          </MenuSection>
        </>
      )}
    </DropdownMenu>
  );
}
