/** `npm test`: installs the required system tools, builds the bundle under test, and runs Vitest and Playwright. */
import { spawnSync } from "node:child_process";
import {
  BUBBLEWRAP_TOOL,
  CHROMIUM_TOOL,
  ensureTool,
  GIT_TOOL,
  IP_TOOL,
  NATS_SERVER_TOOL,
  OPENSSL_TOOL,
  PS_TOOL,
} from "./system-tools.ts";

for (const tool of [
  GIT_TOOL,
  PS_TOOL,
  NATS_SERVER_TOOL,
  OPENSSL_TOOL,
  ...(process.platform === "linux" ? [BUBBLEWRAP_TOOL, IP_TOOL] : []),
])
  ensureTool(tool);
const env = { ...process.env, CHROMIUM_PATH: ensureTool(CHROMIUM_TOOL) };

const COMMANDS = [
  [process.execPath, "scripts/bundle.ts"],
  ["vitest", "run"],
  ["playwright", "test"],
];

for (const [program = "", ...args] of COMMANDS) {
  const { status } = spawnSync(program, args, { env, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
