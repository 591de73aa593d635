import { expect, test } from "vitest";
import { getListenAddresses, isValidHostList, parseOrigins } from "./addresses.ts";

test.each([
  ["laptop.local", "http://laptop.local:4680"],
  ["192.168.1.20:8080", "http://192.168.1.20:8080"],
  ["[fd00::1]", "http://[fd00::1]:4680"],
  ["HTTPS://Board.Example.com:443/", "https://board.example.com"],
  ["http://proxy", "http://proxy"],
])("the host %s is %s", (hostEntry, origin) => {
  expect(parseOrigins(` ${hostEntry}, `, 4680).map((url) => url.origin)).toEqual([origin]);
});

test.each([
  "*",
  "*.example.com",
  "https://example.com/board",
  "me@example.com",
  "ftp://a",
  "0.0.0.0",
  "[::]",
  "a:99999",
])("%s is rejected as a host", (hostEntry) => expect(isValidHostList(`laptop, ${hostEntry}`)).toBe(false));

test("the listen addresses always cover loopback", () => {
  expect([null, "127.0.0.1", "10.0.0.2", "0.0.0.0", "::", "::1"].map(getListenAddresses)).toEqual([
    ["127.0.0.1"],
    ["127.0.0.1"],
    ["127.0.0.1", "10.0.0.2"],
    ["0.0.0.0"],
    ["::"],
    ["127.0.0.1", "::1"],
  ]);
});
