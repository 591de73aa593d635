import { keepPreviousData, QueryCache, QueryClient, queryOptions, useQuery } from "@tanstack/react-query";
import type { OperationInput, OperationName } from "../../contract/index.ts";
import { apiClient, signOutIfUnauthorized } from "./session.ts";

/** Cached results never expire by age; the event stream invalidates them. */
export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: signOutIfUnauthorized }),
  defaultOptions: {
    // The server usually runs on localhost, so the browser's offline state is ignored.
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
  },
});

/** Returns query options whose cache key is `[name, input]`. */
export function createQueryOptions<Name extends OperationName>(name: Name, input: OperationInput<Name>) {
  return queryOptions({ queryKey: [name, input], queryFn: () => apiClient.call(name, input) });
}

export function useApi<Name extends OperationName>(name: Name, input: OperationInput<Name>, enabled = true) {
  return useQuery({ ...createQueryOptions(name, input), enabled });
}

export const operationsInvalidatedByAnyTask = new Set<OperationName>();
export const operationsInvalidatedByTaskId = new Set<OperationName>();

/** Query for a result derived from many tasks. Refetches when any task changes. */
export function useLiveApi<Name extends OperationName>(
  name: Name,
  input: OperationInput<Name>,
  enabled = true,
) {
  operationsInvalidatedByAnyTask.add(name);
  return useApi(name, input, enabled);
}

/** Query for a result about task `input.id`. Refetches when that task changes. */
export function useTaskApi<Name extends OperationName>(
  name: Name,
  input: OperationInput<Name> & { id: string },
  enabled = true,
) {
  operationsInvalidatedByTaskId.add(name);
  return useApi(name, input, enabled);
}

/**
 * Query for frequently changing input, such as typed text. Always refetches, and keeps the previous result until the
 * next one arrives.
 */
export function useUncachedApi<Name extends OperationName>(
  name: Name,
  input: OperationInput<Name>,
  enabled = true,
) {
  return useQuery({
    ...createQueryOptions(name, input),
    enabled,
    gcTime: 0,
    staleTime: 0,
    placeholderData: enabled ? keepPreviousData : undefined,
  });
}

export const useStatus = () => useApi("status", {}).data;
export const useSettings = () => useApi("config.show", {}).data;
export const useProjects = () => useApi("project.list", {}).data?.items ?? [];
export const useAgents = () => useApi("agent.list", {}).data?.items ?? [];
export const useEnvironments = () => useApi("environment.list", {}).data?.items ?? [];
