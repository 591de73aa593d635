import { expect, test } from "vitest";
import { buildLoopbackBypassVariables, isLocalHostname, readProxyUrls } from "./proxy-variables.ts";

const PROXY_URL = "http://proxy.invalid:3128/";

test("the lowercase proxy variable takes precedence, and the scheme defaults to http", () => {
  expect(readProxyUrls({ https_proxy: "proxy.invalid:3128", HTTPS_PROXY: "http://other.invalid" })).toEqual({
    urls: { https_proxy: PROXY_URL },
    invalidNames: [],
  });
});

test.each(["http://", "not a url", "socks5://proxy.invalid", "http://me:100%@proxy.invalid"])(
  "%s is reported as invalid, and the other proxy variable is still read",
  (value) => {
    expect(readProxyUrls({ HTTP_PROXY: value, HTTPS_PROXY: PROXY_URL })).toEqual({
      urls: { https_proxy: PROXY_URL },
      invalidNames: ["HTTP_PROXY"],
    });
  },
);

test("a child's bypass list retains its entries and gains the loopback hosts", () => {
  const expected = ".corp.invalid,localhost,127.0.0.1,::1";
  expect(
    buildLoopbackBypassVariables({ ALL_PROXY: PROXY_URL, NO_PROXY: ".corp.invalid, localhost" }),
  ).toEqual({
    no_proxy: expected,
    NO_PROXY: expected,
  });
});

test("a wildcard bypass list is not extended", () => {
  expect(buildLoopbackBypassVariables({ HTTP_PROXY: PROXY_URL, no_proxy: "*" })).toEqual({
    no_proxy: "*",
    NO_PROXY: "*",
  });
});

test("a child's variables are unchanged if no proxy is set", () => {
  expect(buildLoopbackBypassVariables({ HTTP_PROXY: "", NO_PROXY: "corp.invalid" })).toEqual({});
});

test.each([
  ["localhost", true],
  ["127.8.0.1", true],
  ["[::1]", true],
  ["0.0.0.0", true],
  ["[::]", true],
  ["[::ffff:127.0.0.1]", true],
  ["127.0.0.1.example.com", false],
  ["[::ffff:7.240.0.1]", false],
])("the host %s is local: %s", (host, isLocal) => {
  expect(isLocalHostname(new URL(`http://${host}`).hostname)).toBe(isLocal);
});
