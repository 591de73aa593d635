import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { systemClock } from "./clock.ts";
import { Runtime } from "./runtime.ts";

let errors: unknown[];
let runtime: Runtime;

beforeEach(() => {
  vi.useFakeTimers();
  errors = [];
  const logError = (error) => errors.push(error);
  runtime = new Runtime({ homeRoot: "/home", version: "0", demo: false, clock: systemClock, logError });
});
afterEach(() => void vi.useRealTimers());

test("polling continues after an exception and after a rejection", async () => {
  const poll = vi.fn();
  poll.mockImplementationOnce(() => {
    throw "thrown";
  });
  poll.mockRejectedValueOnce("rejected");
  runtime.startPolling(10, poll);
  await vi.advanceTimersByTimeAsync(30);
  expect(poll).toHaveBeenCalledTimes(3);
  expect(errors).toEqual(["thrown", "rejected"]);
});

test("a poll is skipped while the previous one is pending", async () => {
  const pendingPoll = Promise.withResolvers();
  const poll = vi.fn(() => pendingPoll.promise);
  runtime.startPolling(10, poll, { immediate: true });
  await vi.advanceTimersByTimeAsync(50);
  expect(poll).toHaveBeenCalledTimes(1);
  pendingPoll.resolve();
  await vi.advanceTimersByTimeAsync(10);
  expect(poll).toHaveBeenCalledTimes(2);
});

test("stopping waits for the pending poll and starts no other", async () => {
  const pendingPoll = Promise.withResolvers();
  const poll = vi.fn(() => pendingPoll.promise);
  const onStopped = vi.fn();
  runtime.startPolling(10, poll, { immediate: true })().then(onStopped);
  await vi.advanceTimersByTimeAsync(50);
  expect(onStopped).not.toHaveBeenCalled();
  pendingPoll.resolve();
  await vi.advanceTimersByTimeAsync(50);
  expect(onStopped).toHaveBeenCalled();
  expect(poll).toHaveBeenCalledTimes(1);
});
