/** Adapter between the benchmarks and one product. Optional members are omitted if the product lacks the feature. */
export interface BenchmarkProduct {
  /** Creates `tasks` and leaves the server running. */
  seed(tasks: BenchmarkTask[]): Promise<void>;
  /** Resolves with the server's process id once the server responds. */
  start(): Promise<number>;
  stop(): Promise<void>;
  /** Returns the board's URL and the `localStorage` entries of a returning user. */
  getBoardPage(): Promise<{ url: string; storage?: Record<string, string> }>;
  loadFirstScreen(): Promise<unknown>;
  list(): Promise<unknown[]>;
  /** Waits until the search index is up to date. */
  prepareSearch?(): Promise<unknown>;
  search?(query: string): Promise<unknown[]>;
  /** Resolves with the new task's id. */
  create(title: string): Promise<string>;
  /** Moves the first task to Done if `isDone` is true, and otherwise back to its initial column. */
  move(isDone: boolean): Promise<unknown>;
  /** Sets the title of the first task. */
  setTitle(title: string): Promise<unknown>;
  /** Returns the path of the second task's file. */
  getTaskFile?(): string;
  /** Subscribes `onMessage` to the product's event stream until `signal` aborts. Resolves once connected. */
  listen(onMessage: (message: string) => void, signal: AbortSignal): Promise<void>;
  /** Substring that identifies the expected event, for products whose events omit the new title. */
  changeNotice?: string;
  cliList?(): Promise<unknown>;
  cliCreate?(title: string): Promise<unknown>;
  /** Resolves with a function that starts task `id` on the stub agent. */
  prepareRun?(id: string): Promise<() => Promise<unknown>>;
}

export type BenchmarkTask = ReturnType<typeof createBenchmarkTasks>[number];

const STAGES = ["todo", "todo", "todo", "todo", "working", "review", "done", "done", "done", "done"] as const;
const SAMPLE_WORDS =
  "cart login search invoice export cache email report upload billing theme webhook audit".split(" ");

export const TITLE_PREFIX = "Mend the";

export const getSampleWord = (index: number) => SAMPLE_WORDS[index % SAMPLE_WORDS.length];

export function createBenchmarkTasks(size: number) {
  return Array.from({ length: size }, (_, index) => {
    const title = `${TITLE_PREFIX} ${getSampleWord(index)} ${getSampleWord(index % 11)} flow ${index}`;
    return { number: index + 1, title, body: `${title}. `.repeat(8), stage: STAGES[index % 10] };
  });
}
