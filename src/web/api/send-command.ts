import { useRef, useState } from "react";
import type { OperationInput, OperationName, OperationOutput } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { requestConfirmation } from "../ui/overlays/confirmation-dialog.tsx";
import { showErrorToast } from "../ui/overlays/toast.tsx";
import { formatApiError } from "../ui/text/format-api-error.ts";
import { apiClient, signOutIfUnauthorized } from "./session.ts";

/**
 * Calls operation `name`. Returns null if the user declines a confirmation, or if the call fails, in which case
 * `reportError` receives the message.
 */
export async function sendCommand<Name extends OperationName>(
  name: Name,
  input: OperationInput<Name>,
  reportError: (message: string) => void = showErrorToast,
): Promise<OperationOutput<Name> | null> {
  try {
    return await apiClient.call(name, input);
  } catch (error) {
    signOutIfUnauthorized(error);
    if (error instanceof DomainError && error.code === "needs_confirmation") {
      const isConfirmed = await requestConfirmation({
        title: "Are you sure?",
        body: error.message,
        confirmLabel: "Go ahead",
      });
      return isConfirmed && sendCommand(name, { ...input, confirm: true }, reportError);
    }
    reportError(formatApiError(error));
    return null;
  }
}

/** Wraps `sendCommand` with `pending` and `error` state for a form. */
export function useCommandSender() {
  const isBusy = useRef(false);
  const [pending, setPending] = useState<OperationName | null>(null);
  const [error, setError] = useState<string | null>(null);
  return {
    pending,
    error,
    async send<Name extends OperationName>(name: Name, input: OperationInput<Name>) {
      // Uses a ref because a second click can arrive before `pending` has been rendered.
      if (isBusy.current) return null;
      isBusy.current = true;
      setPending(name);
      setError(null);
      const output = await sendCommand(name, input, setError);
      isBusy.current = false;
      setPending(null);
      return output;
    },
  };
}
