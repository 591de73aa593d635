import type { ToolCall } from "../../core/history/transcript.ts";

export const MAX_REPEATED_FAILURE_COUNT = 5;

/**
 * Counts identical failures of the same action. A successful edit resets all counts, because the agent may be fixing
 * the cause.
 */
export class RepeatedFailureDetector {
  private readonly failures = new Map<string, { failure: string; calls: Set<string> }>();

  /** Returns true once the action has failed `MAX_REPEATED_FAILURE_COUNT` times with the same output. */
  recordToolCall({ id, kind, title, command, paths, edits, status, output }: ToolCall): boolean {
    const actionKey = JSON.stringify([kind, command ?? title, paths, edits]);
    if (status === "completed" && ["edit", "delete", "move"].includes(kind)) this.failures.clear();
    if (status === "completed") this.failures.delete(actionKey);
    if (status !== "failed") return false;
    // Strip numbers, because times and counters vary between attempts. Any other difference counts as progress.
    const failure = output.replace(/[\d.]+/g, "");
    const previous = this.failures.get(actionKey);
    const calls = (previous?.failure === failure ? previous.calls : new Set<string>()).add(id);
    this.failures.set(actionKey, { failure, calls });
    return calls.size >= MAX_REPEATED_FAILURE_COUNT;
  }
}
