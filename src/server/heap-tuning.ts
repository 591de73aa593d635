import { flushCompileCache } from "node:module";

const STARTUP_DELAY_MS = 200;
const V8_FLAGS = ["--optimize-for-size", "--semi-space-growth-factor=1", "--heap-growing-percent=30"];

/**
 * Applies `V8_FLAGS` after `STARTUP_DELAY_MS`. On a machine with much memory, V8 grows the heap to several times the
 * live size, which also slows the fork for every git command and agent. The flags are delayed because startup is faster
 * with a large heap.
 */
export function limitHeapGrowth(): void {
  setTimeout(() => {
    // Flush before changing the flags, because the compile cache is valid only for the flags that it was saved with.
    flushCompileCache();
    for (const flag of V8_FLAGS) process.getBuiltinModule("node:v8").setFlagsFromString(flag);
  }, STARTUP_DELAY_MS).unref();
}
