import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { createQueryOptions } from "../../api/queries.ts";
import { refetchQueries } from "../../api/query-cache.ts";

/** Queries the task's diff, and refetches it on window focus because manual edits in the worktree emit no event. */
export function useTaskDiff(id: string, sinceReview = false) {
  useEffect(() => {
    const refreshDiff = () => {
      refetchQueries("task.diff", { id });
      refetchQueries("task.file", { id });
    };
    addEventListener("focus", refreshDiff);
    return () => removeEventListener("focus", refreshDiff);
  }, [id]);
  return useQuery({
    ...createQueryOptions("task.diff", { id, ...(sinceReview && { sinceReview }) }),
    staleTime: 0,
  });
}
