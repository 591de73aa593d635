import { setImmediate as nextTurn } from "node:timers/promises";
import type { ImportProgress, ImportReport } from "../../contract/operations/transfer.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { ProgressReporter } from "../../integrations/import/source.ts";
import type { TaskChange } from "../../storage/tasks/task-store.ts";
import type { TransferDependencies } from "./dependencies.ts";
import type { ImportInput } from "./task-converter.ts";

const IDLE_PROGRESS: ImportProgress = { step: "idle", done: 0, total: null };
const YIELD_INTERVAL_MS = 10;
const PROGRESS_INTERVAL_MS = 200;

/** Runs one import at a time, so that concurrent imports cannot create the same task twice. */
export class ImportService {
  progress = IDLE_PROGRESS;
  private readonly deps: TransferDependencies;
  private readonly abortController = new AbortController();
  private activeImport: Promise<ImportReport> | null = null;

  constructor(deps: TransferDependencies) {
    this.deps = deps;
  }

  async stop(): Promise<void> {
    this.abortController.abort(new DomainError("refused", "The server is stopping."));
    await this.activeImport?.catch(() => {});
  }

  /** Runs an import. Aborts if `callerSignal` aborts or the server stops. */
  async run(input: ImportInput, callerSignal: AbortSignal): Promise<ImportReport> {
    while (this.activeImport) await this.activeImport.catch(() => {});
    const signal = AbortSignal.any([callerSignal, this.abortController.signal]);
    this.activeImport = import("./run-import.ts")
      .then(({ runImport }) =>
        runImport(this.deps, input, {
          signal,
          createProgressReporter: (step) => this.createProgressReporter(step, signal),
        }),
      )
      .finally(() => this.finishImport());
    return this.activeImport;
  }

  /** Returns whether `change` creates a task of the running import. `finishImport` notifies clients once instead. */
  isImportWrite({ before, after }: TaskChange): boolean {
    return !before && after?.source === "import" && this.progress.step === "writing";
  }

  private createProgressReporter(step: ImportProgress["step"], signal: AbortSignal): ProgressReporter {
    let yieldedAt = performance.now();
    let notifiedAt = Number.NEGATIVE_INFINITY;
    return async (done, total) => {
      if (signal.aborted) throw new DomainError("refused", "The import was broken off.");
      this.progress = { step, done, total };
      const now = performance.now();
      if (now - notifiedAt > PROGRESS_INTERVAL_MS) {
        notifiedAt = now;
        this.deps.feed.invalidateQueries("import.status");
      }
      if (now - yieldedAt < YIELD_INTERVAL_MS) return;
      await nextTurn();
      yieldedAt = performance.now();
    };
  }

  private finishImport(): void {
    const { feed } = this.deps;
    // Imported tasks are not published individually, so clients are instructed to reload, as after a reconnection.
    if (this.progress.step === "writing") feed.publish({ type: "connected", resumed: false });
    this.activeImport = null;
    this.progress = IDLE_PROGRESS;
    feed.invalidateQueries("import.status");
  }
}
