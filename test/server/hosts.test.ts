import { once } from "node:events";
import { get } from "node:http";
import { expect, test } from "vitest";
import { createTestServer } from "../support/vitest-fixtures.ts";

test("the board is served beyond 127.0.0.1 only when asked, and only under the listed hosts", async () => {
  const board = await createTestServer().start();
  const { port } = new URL(board.url);
  const setConfig = (key, value) => board.call("config.set", { key, value });
  async function fetchStatusCode(address, headers = {}) {
    const options = { agent: false, headers: { authorization: `Bearer ${board.token}`, ...headers } };
    const [response] = await once(get(`http://${address}:${port}/api/v1/status`, options), "response");
    return response.resume().statusCode;
  }

  await expect(fetchStatusCode("127.0.0.2")).rejects.toThrow("ECONNREFUSED");
  await expect(setConfig("server.bind", "127.0.0.2")).rejects.toThrow("needs a list of allowed hosts");

  await expect(setConfig("server.hosts", "*.example.com")).rejects.toThrow("no path or wildcard");
  await expect(board.call("phone.link", {})).rejects.toThrow("server.hosts");

  await setConfig("server.hosts", "127.0.0.2, https://Board.example.com/");
  await expect(setConfig("server.bind", "laptop")).rejects.toThrow("IP address");
  await setConfig("server.bind", "127.0.0.2");
  expect(await board.call("phone.show", {})).toMatchObject({
    origins: [`http://127.0.0.2:${port}`, "https://board.example.com"],
    problem: null,
  });
  expect(await fetchStatusCode("127.0.0.2", { origin: `http://127.0.0.2:${port}` })).toBe(200);
  expect(await fetchStatusCode("127.0.0.2", { authorization: "" })).toBe(401);
  expect(
    await fetchStatusCode("127.0.0.1", { host: "board.example.com", origin: "https://board.example.com" }),
  ).toBe(200);
  for (const headers of [
    { host: "other.example.com" },
    { host: "board.example.com:8443" },
    { host: "board.example.com", origin: "http://board.example.com" },
    { origin: "https://board.example.com" },
    { origin: "http://127.0.0.2:1" },
  ]) {
    expect(await fetchStatusCode("127.0.0.2", headers), JSON.stringify(headers)).toBe(403);
  }
  await board.runTask({ permission: "balanced" });

  const { stdout } = await board.runCli("phone", "link", "--host", "board.example.com");
  const [, code] = /█▀.*https:\/\/board.example.com\/#code=(\S+)/s.exec(stdout);
  const { token } = await board.call("session.trade", { code });
  expect(token).not.toBe(board.token);
  expect(await fetchStatusCode("127.0.0.2", { authorization: `Bearer ${token}` })).toBe(200);

  await setConfig("server.hosts", "");
  expect((await board.call("phone.show", {})).problem).toContain("needs a list of allowed hosts");
  await expect(fetchStatusCode("127.0.0.2")).rejects.toThrow("ECONNREFUSED");
  await board.stop();
  await board.start();
  await expect(fetchStatusCode("127.0.0.2")).rejects.toThrow("ECONNREFUSED");
  await expect.poll(() => board.log).toContain("needs a list of allowed hosts");
});
