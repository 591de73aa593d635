import { defineConfig } from "vitest/config";

// Cleanup removes an entire installation, which can exceed the default `hookTimeout` on a busy disk.
export default defineConfig({
  test: { include: ["test/install/*.test.ts"], testTimeout: 300_000, hookTimeout: 120_000 },
});
