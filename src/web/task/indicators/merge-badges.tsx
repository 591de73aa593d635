import { GitCompareArrows, GitMerge, GitMergeConflict, GitPullRequestDraft } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import type { Card } from "../../../contract/views/tasks.ts";
import { getComparisonHref } from "../../navigation/comparison-href.ts";
import { Badge } from "../../ui/badge.tsx";

/** Badges for the merge state of `card`, its conflicts with other tasks, and its comparison. */
export function MergeBadges({ card, isTabbable = true }: { card: Card; isTabbable?: boolean }) {
  const { merged, status, conflictsWith, comparison } = card;
  const [firstConflict, ...otherConflicts] = conflictsWith;
  return (
    <>
      {merged && (
        <Badge icon={GitMerge} tone="good">
          Merged
        </Badge>
      )}
      {merged === false && status === "done" && (
        <Badge icon={GitPullRequestDraft} title="Its work is only on its own branch">
          Not merged
        </Badge>
      )}
      {firstConflict && (
        <Badge
          icon={GitMergeConflict}
          title={`It changes the same lines as ${conflictsWith.join(", ")}. Whichever is merged later will conflict.`}
        >
          Conflicts with {firstConflict}
          {otherConflicts.length > 0 && ` +${otherConflicts.length}`}
        </Badge>
      )}
      {comparison && (
        <button
          type="button"
          tabIndex={isTabbable ? 0 : -1}
          className="-my-0.5 flex rounded-[5px] py-0.5 hover:underline"
          onClick={() => navigate(getComparisonHref(comparison))}
        >
          <Badge icon={GitCompareArrows} title="Other agents were given the same brief">
            Compare
          </Badge>
        </button>
      )}
    </>
  );
}
