/** Scenarios for operations that call external services, which are faked on loopback. */
import { SHOP_API_PATH } from "../../../../src/integrations/test-support/github-fixtures.ts";
import type { BenchmarkEnvironment } from "../benchmark-environment.ts";
import type { TimedCall } from "../transports.ts";

export async function runPullRequestScenario(
  call: TimedCall,
  { board, github, takeTaskId }: BenchmarkEnvironment,
) {
  const id = takeTaskId("review");
  await call("github.connect", { token: github.token });
  await call("task.push", { id, confirm: true });
  const { pullRequest } = await call("pull.open", { id, confirm: true });
  const comment = { id: 1, user: { login: "reviewer", type: "User" }, author_association: "MEMBER" };
  github.data[`${SHOP_API_PATH}/issues/${pullRequest.number}/comments`] = [
    { ...comment, body: "Greet by name.", created_at: new Date().toISOString() },
  ];
  await call("pull.show", { id });
  await call("pull.return", { id });
  await board.waitForTask(id, "review");
  await call("github.disconnect", {});
}

export async function runNotificationScenario(call: TimedCall, { slack, webhook }: BenchmarkEnvironment) {
  const channel = "webhook";
  await call("notify.set", { channel, url: webhook.url });
  await call("notify.test", { channel });
  await call("notify.remove", { channel });
  await call("slack.connect", { ...slack.tokens, api: slack.url, users: ["UOWNER"], channel: "CBOARD" });
  await call("slack.disconnect", {});
}

export async function runSignInScenario(call: TimedCall, { board }: BenchmarkEnvironment) {
  const { url } = await call("open", {});
  await call("session.trade", { code: url.split("=").at(-1) });
  const [browser] = (await board.call("browser.list", {})).items;
  await call("browser.revoke", { id: browser.id });
  await board.call("config.set", { key: "server.hosts", value: "board.example.com" });
  await call("phone.link", {});
}
