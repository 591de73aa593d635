/**
 * Estimates the token usage of a turn in progress. Agents report tokens only when a turn ends, which can take hours.
 * Many agents report their context size for each model call, which approximates the tokens of that call.
 */
export class TurnTokenEstimator {
  total = 0;
  /** The largest context size reported for the current model call. */
  private currentCallTokens = 0;

  recordContextSize(size: number): void {
    this.total += Math.max(0, size - this.currentCallTokens);
    this.currentCallTokens = Math.max(size, this.currentCallTokens);
  }

  /** Ends the current model call. The next call starts with a tool result. */
  endCall(): void {
    this.currentCallTokens = 0;
  }
}
