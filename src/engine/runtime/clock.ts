/** The time source and timers of the engine's services. Simulation tests inject a fake implementation. */
export interface Clock {
  now(): Date;
  /** Calls `callback` after `milliseconds`. Returns a function that cancels the timer. */
  setTimer(milliseconds: number, callback: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => new Date(),
  setTimer(milliseconds, callback) {
    const timer = setTimeout(callback, milliseconds).unref();
    return () => clearTimeout(timer);
  },
};
