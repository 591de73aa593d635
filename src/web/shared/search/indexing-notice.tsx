import { Spinner } from "../../ui/controls/button.tsx";

/**
 * Maximum time that a query waits for indexing. Partial results render promptly, and the server notifies the client
 * once the index is current.
 */
export const INDEX_TIMEOUT_SECONDS = 1;

export function IndexingNotice({ result }: { result: { catchingUp: boolean } | undefined }) {
  if (!result?.catchingUp) return null;
  return (
    <p role="status" className="flex items-center gap-2 text-faint text-xs">
      <Spinner />
      The index is still catching up, so something may be missing.
    </p>
  );
}
