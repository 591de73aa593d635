import { defineConfig } from "@playwright/test";
import which from "which";

export default defineConfig({
  testDir: "test/browser",
  // Each test has a server and agents of its own, so two at once are load enough.
  workers: 2,
  fullyParallel: true,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    actionTimeout: 30_000,
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.CHROMIUM_PATH ?? which.sync("chromium") },
  },
});
