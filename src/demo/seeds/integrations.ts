/** Seeds integrations with external tools. All network traffic stays on the loopback interface. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { ApiClient } from "../../contract/client.ts";

const IMPORT_CSV = `Title,Status,Priority,Labels
Let shoppers save their cart,To do,Low,feature
Show delivery dates at checkout,To do,Low,feature
`;

/**
 * Starts a local server that accepts any request, so that the logged notifications are real deliveries. Returns the
 * webhook URL.
 */
async function startWebhookReceiver(): Promise<string> {
  const receiver = createServer((request, response) => request.resume().on("end", () => response.end()));
  await once(receiver.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/demo`;
}

export async function seedIntegrations(client: ApiClient): Promise<void> {
  await client.call("notify.set", { channel: "webhook", url: await startWebhookReceiver() });
  await client.call("token.add", { name: "editor" });
  await client.call("token.add", { name: "dashboard", scopes: ["read"], days: 90 });
  await client.call("environment.set", {
    name: "staging",
    variables: { CURRENCY: "USD" },
    copy: [".env.local"],
  });
  await client.call("import", {
    upload: { name: "ideas.csv", data: Buffer.from(IMPORT_CSV).toString("base64") },
    project: "shop",
  });
}
