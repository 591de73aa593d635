/** Worker definitions that the server needs before the NATS modules are loaded. */

/** Workers have `agent:` and `worker:` labels implicitly. */
export const formatAgentLabel = (preset: string) => `agent:${preset}`;
export const formatWorkerLabel = (name: string) => `worker:${name}`;

export function stripUrlCredentials(url: string): string {
  return url.replace(/\/\/.*@/, "//");
}

/** A remote run ended for a reason unrelated to its task. The task is requeued without consuming a retry. */
export class RunWithdrawnError extends Error {}
