import { expect, test } from "vitest";
import { EventBus } from "./event-bus.ts";

function setUpBus() {
  const errors = [];
  const received = [];
  const bus = new EventBus((error) => errors.push(error));
  const topic = bus.createTopic();
  return { bus, topic, errors, received, collect: (payload) => received.push(payload) };
}

test("events are delivered only after the outermost transaction returns", () => {
  const { bus, topic, received, collect } = setUpBus();
  topic.subscribe(collect);
  bus.runTransaction(() => {
    bus.runTransaction(() => topic.publish("first"));
    topic.publish("second");
    expect(received).toEqual([]);
  });
  expect(received).toEqual(["first", "second"]);
});

test("events that precede an exception in a transaction are delivered", () => {
  const { bus, topic, received, collect } = setUpBus();
  topic.subscribe(collect);
  expect(() =>
    bus.runTransaction(() => {
      topic.publish("written");
      throw new Error("disk full");
    }),
  ).toThrow("disk full");
  expect(received).toEqual(["written"]);
});

test("every listener receives an event before any receives the event that it caused", () => {
  const { topic, received, collect } = setUpBus();
  topic.subscribe((payload) => payload === "cause" && topic.publish("effect"));
  topic.subscribe(collect);
  topic.publish("cause");
  expect(received).toEqual(["cause", "effect"]);
});

test("a failing listener affects neither the publisher nor other listeners", () => {
  const { topic, errors, received, collect } = setUpBus();
  const error = new Error("listener failed");
  topic.subscribe(() => {
    throw error;
  });
  topic.subscribe(collect);
  topic.publish("event");
  expect({ errors, received }).toEqual({ errors: [error], received: ["event"] });
});

test("an unsubscribed listener receives nothing", () => {
  const { topic, received, collect } = setUpBus();
  topic.subscribe(collect)();
  topic.publish("event");
  expect(received).toEqual([]);
});
