import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { isPortExposed } from "./ports.ts";

test.runIf(process.platform === "linux").each([
  ["127.0.0.1", false],
  [undefined, true],
])("isPortExposed for a server bound to %s returns %s", async (host, expected) => {
  const server = createServer((socket) => socket.destroy()).listen(0, host);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  expect(isPortExposed((server.address() as AddressInfo).port)).toBe(expected);
});
