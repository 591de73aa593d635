import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { startTestAgent } from "../../src/builtin-agent/test-support/client.ts";
import { startMockModel } from "../../src/builtin-agent/test-support/mock-model.ts";
import { FakeHttpServer } from "../../src/integrations/test-support/fake-http-server.ts";
import { FakeSlackServer } from "../../src/integrations/test-support/fake-slack.ts";
import { startTestProxy } from "../../src/integrations/test-support/test-proxy.ts";
import type { TestServer } from "../support/test-server.ts";
import { createTestServer, startTestServer } from "../support/vitest-fixtures.ts";

async function startProxiedService<Service extends FakeHttpServer>(service: Service) {
  await service.start();
  const proxy = await startTestProxy(service.url);
  onTestFinished(() => {
    proxy.close();
    return service.close();
  });
  return { service, proxy };
}

async function sendTestNotification(board: TestServer, url: string) {
  await board.call("notify.set", { channel: "webhook", url });
  return board.call("notify.test", { channel: "webhook" });
}

test("a request to an outside service goes through the proxy, with the proxy's credentials", async () => {
  const { service, proxy } = await startProxiedService(new FakeHttpServer());
  const board = await startTestServer({ env: { HTTP_PROXY: proxy.url.replace("//", "//me:p%40ss@") } });
  await sendTestNotification(board, "http://hooks.invalid/hook");
  expect(proxy.hosts).toEqual(["hooks.invalid"]);
  expect(proxy.authorizations).toEqual([`Basic ${btoa("me:p@ss")}`]);
  expect(service.requests.map(({ url }) => url.pathname)).toEqual(["/hook"]);
});

test("Slack's socket goes through the proxy", async () => {
  const { service: slack, proxy } = await startProxiedService(new FakeSlackServer());
  const api = slack.url;
  slack.url = "http://socket.invalid";
  const board = await startTestServer({ env: { http_proxy: proxy.url } });
  await board.call("slack.connect", { ...slack.tokens, api, users: ["UOWNER"] });
  await expect.poll(async () => (await board.call("slack.show", {})).state).toBe("connected");
  expect(proxy.hosts).toEqual([expect.stringMatching(/^socket\.invalid/)]);
});

test("the built-in agent calls its model through the proxy", async () => {
  const model = await startMockModel();
  const proxy = await startTestProxy(model.url);
  onTestFinished(() => {
    proxy.close();
    return model.stop();
  });
  const agent = await startTestAgent("anthropic", {
    HTTP_PROXY: proxy.url,
    MISSIONCTL_AGENT_URL: "http://model.invalid",
  });
  const session = await agent.open();
  await session.prompt("Hello");
  expect(session.streamed()).toBe("Done.");
  expect(proxy.hosts).toEqual(["model.invalid"]);
});

test("the server, the CLI and an agent bypass the proxy for loopback, though NO_PROXY omits it", async () => {
  const { service, proxy } = await startProxiedService(new FakeHttpServer());
  const board = await startTestServer({
    // `NODE_USE_ENV_PROXY` makes the CLI and the scripted agent honour the variables, as third-party agents do.
    env: { HTTP_PROXY: proxy.url, NO_PROXY: "corp.invalid", NODE_USE_ENV_PROXY: "1" },
    script: [{ tool: "ask", input: { question: "Which colour?" } }],
  });
  await sendTestNotification(board, service.url);
  expect(service.requests).toHaveLength(1);
  const { id } = await board.runTask({}, "waiting");
  expect((await board.runCli("task", "show", id)).stdout).toContain("Which colour?");
  expect(proxy.hosts).toEqual([]);
});

// Only Linux assigns all of 127.0.0.0/8 to the loopback interface.
test.runIf(process.platform === "linux")(
  "a loopback address other than 127.0.0.1 bypasses the proxy",
  async () => {
    const { proxy } = await startProxiedService(new FakeHttpServer());
    let requestCount = 0;
    const service = createServer((_, response) => response.end(String(++requestCount)));
    await once(service.listen(0, "127.0.0.2"), "listening");
    onTestFinished(() => service.close().closeAllConnections());
    const board = await startTestServer({ env: { HTTP_PROXY: proxy.url } });
    await sendTestNotification(board, `http://127.0.0.2:${service.address().port}`);
    expect(requestCount).toBe(1);
    expect(proxy.hosts).toEqual([]);
  },
);

test("a malformed proxy variable is reported without its value, and the valid one is still used", async () => {
  const { proxy } = await startProxiedService(new FakeHttpServer());
  const board = await createTestServer({
    env: { HTTP_PROXY: "http://me:hunter2@[", HTTPS_PROXY: proxy.url },
  }).start();
  await expect.poll(() => board.log).toContain("HTTP_PROXY is ignored");
  expect(board.log).not.toContain("hunter2");
  // The delivery fails after the tunnel opens, because the local service does not speak TLS.
  await sendTestNotification(board, "https://hooks.invalid/hook").catch(() => {});
  expect(proxy.hosts).toEqual([expect.stringMatching(/^hooks\.invalid/)]);
});
