import { CircleAlert, CloudOff } from "lucide-react";
import { DomainError } from "../../../core/errors/domain-error.ts";
import { Button } from "../controls/button.tsx";
import { formatApiError } from "../text/format-api-error.ts";
import { EmptyState } from "./empty-state.tsx";

export function ErrorState({ error, onRetry }: { error: unknown; onRetry(): void }) {
  const isDomainError = error instanceof DomainError;
  return (
    <EmptyState
      icon={isDomainError ? CircleAlert : CloudOff}
      title={isDomainError ? "This cannot be shown" : "No connection"}
      text={formatApiError(error)}
    >
      <Button onPress={onRetry}>Try again</Button>
    </EmptyState>
  );
}
