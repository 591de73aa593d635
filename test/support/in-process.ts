/** The real engine and features in the test's process, with no HTTP server, for tests that simulate the clock. */
import type { EngineOptions } from "../../src/engine/engine.ts";
import { createApplication } from "../../src/server/application.ts";

/** Returns the engine's services and those that the features expose in one object, which is not yet started. */
export function createInProcessApp(options: EngineOptions) {
  const { engine } = createApplication(options);
  return Object.assign({}, ...engine.features.map(({ services }) => services), engine.services, {
    start: (url: string) => engine.start(url),
    close: () => engine.close(),
  });
}

export type InProcessApp = ReturnType<typeof createInProcessApp>;
