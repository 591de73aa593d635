/**
 * A scripted model that serves each provider's API. Replies are selected by request content, not order, because agents
 * also send auxiliary requests.
 */
import { type FixtureResponse, LLMock } from "@copilotkit/aimock";
import { startHttpServer } from "../../src/builtin-agent/test-support/mock-model.ts";

export type ModelToolCall = { tool: string; input: unknown; namespace?: string };
/** A tool call, or a text reply that ends the turn. */
type ModelStep = ModelToolCall | string;

export const MOCK_API_KEY = "made-up-key";

/** The token usage reported for each reply. */
export const TOKENS_PER_REPLY = { input: 1000, output: 50 };

/** Identifies Codex's title requests, which also include tool definitions. */
const JSON_SCHEMA_MARKER = '"type":"json_schema"';

const NO_RETRY_HEADERS = { "retry-after": "0", "retry-after-ms": "1", "x-should-retry": "false" };

const usage = {
  ...{ input_tokens: TOKENS_PER_REPLY.input, output_tokens: TOKENS_PER_REPLY.output },
  ...{ prompt_tokens: TOKENS_PER_REPLY.input, completion_tokens: TOKENS_PER_REPLY.output },
  ...{ promptTokenCount: TOKENS_PER_REPLY.input, candidatesTokenCount: TOKENS_PER_REPLY.output },
};

function toFixtureResponse(step: ModelStep): FixtureResponse {
  if (typeof step === "string") return { content: step, usage };
  return { toolCalls: [{ name: step.tool, arguments: JSON.stringify(step.input) }], usage };
}

export class MockModel {
  url = "";
  /** Bodies of the requests that included tool definitions. Auxiliary requests, such as for titles, are excluded. */
  readonly requests: string[] = [];
  /** The number of POST requests, including auxiliary requests. */
  totalRequestCount = 0;
  /** The `model` field of the last entry in `requests`, or that request's URL if the field is absent. */
  lastModel = "";
  /** If true, every request fails with HTTP 429. */
  isRateLimited = false;
  /** Requests that contain this text fail with HTTP 401, as for an invalid key. Null disables the rejection. */
  keyRejectionTrigger: string | null = null;
  private readonly scenes: { when: string; steps: ModelStep[] }[] = [];
  private reply: FixtureResponse = toFixtureResponse("");
  private readonly mock = new LLMock({ host: "127.0.0.1", port: 0, journalMaxEntries: 1, chunkSize: 2000 });
  private queue: Promise<unknown> = Promise.resolve();
  private stopListening = () => {};

  async start(): Promise<this> {
    this.mock.on({ predicate: () => true }, () => this.reply);
    await this.mock.start();
    const proxy = await startHttpServer((request) => this.handleRequest(request));
    this.url = proxy.url;
    this.stopListening = proxy.stop;
    return this;
  }

  async stop(): Promise<void> {
    this.stopListening();
    await this.mock.stop();
  }

  /** Replies to requests that contain `trigger` with `steps`, one per request, and then with "Done." */
  addScene(trigger: string, ...steps: ModelStep[]): void {
    this.scenes.push({ when: trigger, steps });
  }

  get lastRequest(): string {
    return this.requests.at(-1) ?? "";
  }

  private async handleRequest(request: Request): Promise<Response> {
    const body = await request.text();
    if (request.method !== "POST") return new Response(null, { status: 404 });
    this.totalRequestCount++;
    const isKeyRejected = this.keyRejectionTrigger !== null && body.includes(this.keyRejectionTrigger);
    if (isKeyRejected || ![...request.headers.values()].some((value) => value.endsWith(MOCK_API_KEY))) {
      const error = {
        type: "authentication_error",
        code: "invalid_api_key",
        message: "Incorrect API key provided.",
      };
      return Response.json({ type: "error", error }, { status: 401, headers: NO_RETRY_HEADERS });
    }
    if (this.isRateLimited) {
      const message = "You exceeded your current quota.";
      const error = /generateContent/i.test(request.url)
        ? { code: 429, status: "RESOURCE_EXHAUSTED", message: `${message} Please retry in 3600s.` }
        : { type: "rate_limit_error", code: "insufficient_quota", message };
      return Response.json({ type: "error", error }, { status: 429, headers: NO_RETRY_HEADERS });
    }
    const isTaskRequest =
      body.includes('"tools":[{') && !request.url.includes("count") && !body.includes(JSON_SCHEMA_MARKER);
    if (isTaskRequest) {
      this.requests.push(body);
      this.lastModel = JSON.parse(body).model ?? request.url;
    }
    const scene = isTaskRequest
      ? this.scenes.findLast(({ when: trigger }) => body.includes(trigger))
      : undefined;
    const step = scene?.steps.shift() ?? "Done.";
    const { pathname, search } = new URL(request.url);
    const formatted = this.queue.then(async () => {
      this.reply = toFixtureResponse(step);
      const response = await fetch(this.mock.url + pathname + search, { method: "POST", body });
      return { response, text: await response.text() };
    });
    this.queue = formatted.catch(() => {});
    const { response, text } = await formatted;
    // aimock has no field for a tool call's namespace, so the namespace is inserted into the response text.
    const namespace = typeof step !== "string" && step.namespace;
    const callMarker = '"type":"function_call"';
    return new Response(
      namespace ? text.replaceAll(callMarker, `${callMarker},"namespace":"${namespace}"`) : text,
      {
        status: response.status,
        headers: { "content-type": response.headers.get("content-type") ?? "" },
      },
    );
  }
}
