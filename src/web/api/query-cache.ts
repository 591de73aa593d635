import type { OperationInput, OperationName, OperationOutput } from "../../contract/index.ts";
import { queryClient } from "./queries.ts";

const MIN_REFETCH_INTERVAL_MS = 120;

type QueryKeyFilter = [OperationName, object] | [];

function findQueries(queryKey: QueryKeyFilter) {
  return queryClient.getQueryCache().findAll({ queryKey });
}

/**
 * Applies `update` to every cached result of operation `name` whose input includes `input`. An in-flight response may
 * predate the change, so `update` is applied again when the response arrives and must be idempotent.
 */
export function patchQueries<Name extends OperationName>(
  name: Name,
  input: Partial<OperationInput<Name>>,
  update: (output: OperationOutput<Name>) => OperationOutput<Name>,
): void {
  for (const query of findQueries([name, input])) {
    const applyUpdate = () => {
      const { data, isInvalidated } = query.state;
      const updatedData = data === undefined ? data : update(data as OperationOutput<Name>);
      if (updatedData === data) return;
      query.setData(updatedData, { manual: true });
      if (isInvalidated) query.invalidate();
    };
    applyUpdate();
    if (query.state.fetchStatus === "fetching") query.promise?.then(applyUpdate, () => undefined);
  }
}

/** Maps each query key that is being refetched to whether another refetch is pending. */
const pendingRefetches = new Map<string, boolean>();

/** Runs a separate refetch loop for each `queryKey`, so that a slow response does not delay other keys. */
async function scheduleRefetch(queryKey: QueryKeyFilter): Promise<void> {
  const serializedKey = JSON.stringify(queryKey);
  const isDraining = pendingRefetches.has(serializedKey);
  pendingRefetches.set(serializedKey, true);
  if (isDraining) return;
  while (pendingRefetches.get(serializedKey)) {
    // Waits for in-flight requests first, because they may predate the change.
    await Promise.allSettled(findQueries(queryKey).map((query) => query.promise));
    pendingRefetches.set(serializedKey, false);
    await queryClient.invalidateQueries({ queryKey });
    await new Promise((resolve) => setTimeout(resolve, MIN_REFETCH_INTERVAL_MS));
  }
  pendingRefetches.delete(serializedKey);
}

/** Refetches the matching queries: immediately when idle, and throttled by `MIN_REFETCH_INTERVAL_MS` during a burst. */
export function refetchQueries<Name extends OperationName>(
  name: Name,
  input: Partial<OperationInput<Name>> = {},
): void {
  void scheduleRefetch([name, input]);
}

export function refetchAllQueries(): void {
  void scheduleRefetch([]);
}
