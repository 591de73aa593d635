import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { DomainError } from "../../core/errors/domain-error.ts";
import { ErrorState } from "../ui/layout/error-state.tsx";
import { LoadingSkeleton } from "../ui/layout/loading-skeleton.tsx";

/**
 * Renders the data of `query`, or its loading or error state. Cached data stays visible after a connection error, but
 * not after a `DomainError`.
 */
export function QueryBoundary<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}) {
  if (query.data !== undefined && !(query.error instanceof DomainError)) return children(query.data);
  return query.error ? (
    <ErrorState error={query.error} onRetry={() => query.refetch()} />
  ) : (
    <LoadingSkeleton />
  );
}
