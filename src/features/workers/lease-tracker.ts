/** An open terminal of task `id`. */
interface TrackedTerminal {
  id: string;
  release(): Promise<void>;
}

/** Tracks the holders of leases other than task runs: terminals and pending jobs. */
export class LeaseTracker {
  private readonly pendingJobIds = new Set<string>();
  private readonly terminals = new Set<TrackedTerminal>();

  /** Marks the lease of `run` as in use until `job` settles. */
  trackJob<Result>(run: string, job: Promise<Result>): Promise<Result> {
    this.pendingJobIds.add(run);
    return job.finally(() => this.pendingJobIds.delete(run));
  }

  /** Marks the terminal lease of task `id` as in use until the returned function is called. */
  trackTerminal(id: string, release: () => Promise<void>): () => void {
    const terminal = { id, release };
    this.terminals.add(terminal);
    return () => void this.terminals.delete(terminal);
  }

  hasPendingJob(run: string): boolean {
    return this.pendingJobIds.has(run);
  }

  hasTerminal(id: string): boolean {
    return this.terminals.values().some((terminal) => terminal.id === id);
  }

  /** Calls the `release` callback of each tracked terminal of task `id`. */
  async releaseTerminals(id: string): Promise<void> {
    const terminals = [...this.terminals].filter((terminal) => terminal.id === id);
    await Promise.all(terminals.map(({ release }) => release()));
  }
}
