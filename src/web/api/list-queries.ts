import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { OperationInput, OperationName } from "../../contract/index.ts";
import { createQueryOptions, operationsInvalidatedByAnyTask } from "./queries.ts";

/** List query that refetches on every task change and keeps the current rows while a larger `limit` loads. */
export function useLiveList<Name extends OperationName>(name: Name, input: OperationInput<Name>) {
  operationsInvalidatedByAnyTask.add(name);
  return useQuery({ ...createQueryOptions(name, input), placeholderData: keepPreviousData });
}

/** Query that refetches on mount and on every task change, and keeps the previous data while a new `input` loads. */
export function useFreshLiveApi<Name extends OperationName>(
  name: Name,
  input: OperationInput<Name>,
  enabled = true,
) {
  operationsInvalidatedByAnyTask.add(name);
  const placeholderData = enabled ? keepPreviousData : undefined;
  return useQuery({ ...createQueryOptions(name, input), enabled, staleTime: 0, placeholderData });
}
