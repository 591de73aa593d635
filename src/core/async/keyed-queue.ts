/** Runs jobs with the same key sequentially, and jobs with different keys concurrently. */
export class KeyedQueue {
  private readonly tails = new Map<string, Promise<unknown>>();

  add<Result>(key: string, job: () => Promise<Result>): Promise<Result> {
    const result = this.waitForIdle(key).then(job);
    const tail: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.tails.get(key) === tail && this.tails.delete(key));
    this.tails.set(key, tail);
    return tail.then(() => result);
  }

  isBusy(key: string): boolean {
    return this.tails.has(key);
  }

  /** Resolves when the jobs queued for `key` have settled, or the jobs of every key if `key` is omitted. */
  waitForIdle(key?: string): Promise<unknown> {
    return key === undefined ? Promise.all(this.tails.values()) : (this.tails.get(key) ?? Promise.resolve());
  }
}
