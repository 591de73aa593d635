import { useEffect } from "react";
import { queryClient, useTaskApi } from "../../api/queries.ts";
import { refetchQueries } from "../../api/query-cache.ts";

/** Queries `merge.status` and refetches on window focus, because saving a file in an external editor emits no event. */
export function useMergeStatus(id: string, isEnabled: boolean) {
  useEffect(() => {
    const refetchStatus = () => refetchQueries("merge.status", { id });
    addEventListener("focus", refetchStatus);
    return () => {
      removeEventListener("focus", refetchStatus);
      queryClient.invalidateQueries({ queryKey: ["merge.status", { id }], refetchType: "none" });
    };
  }, [id]);
  return useTaskApi("merge.status", { id }, isEnabled);
}
