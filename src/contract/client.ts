import { createParser, type EventSourceMessage } from "eventsource-parser";
import { DomainError, type ErrorCode } from "../core/errors/domain-error.ts";
import type { TaskSource } from "../core/task/vocabulary.ts";
import type { OperationInput, OperationName, OperationOutput, OperationRoutes } from "./index.ts";
import type { ChangeMessage } from "./views/server.ts";

export const API_PREFIX = "/api/v1";

/** Request header that sets the `source` of a new task. Defaults to `api` if absent. */
export const SOURCE_HEADER = "x-missionctl-source";

/** The subset of `fetch` options that the client uses. */
export interface FetchRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}
export type FetchResponse = Pick<Response, "ok" | "json" | "body">;

interface ApiClientOptions {
  url: string;
  routes: OperationRoutes;
  source: TaskSource;
  getToken(): string | null;
  fetch?: (url: string, request: FetchRequest) => Promise<FetchResponse>;
}

export type ApiClient = ReturnType<typeof createClient>;

function buildQueryString(fields: Record<string, unknown>): string {
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    [value ?? []].flat().map((item) => [name, String(item)] as [string, string]),
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
}

/**
 * Creates a typed API client. An error response is thrown as a `DomainError`; any other error means that the server was
 * not reached.
 */
export function createClient(options: ApiClientOptions) {
  async function sendRequest(
    path: string,
    init: FetchRequest,
    headers: Record<string, string>,
  ): Promise<FetchResponse> {
    const response = await (options.fetch ?? fetch)(options.url + API_PREFIX + path, {
      ...init,
      headers: { authorization: `Bearer ${options.getToken()}`, [SOURCE_HEADER]: options.source, ...headers },
    });
    if (response.ok) return response;
    const { code, message } = (await response.json()) as { code: ErrorCode; message: string };
    throw new DomainError(code, message);
  }

  async function call<Name extends OperationName>(
    name: Name,
    input: OperationInput<Name>,
    signal?: AbortSignal,
  ): Promise<OperationOutput<Name>> {
    const [method, template = ""] = options.routes[name].split(" ");
    const fields: Record<string, unknown> = { ...input };
    const path = template.replace(/\{(\w+)\}/g, (_, field: string) => {
      const value = String(fields[field]);
      delete fields[field];
      return encodeURIComponent(value);
    });
    const response =
      method === "GET"
        ? await sendRequest(path + buildQueryString(fields), { method, signal }, {})
        : await sendRequest(
            path,
            { method, signal, body: JSON.stringify(fields) },
            { "content-type": "application/json" },
          );
    return (await response.json()) as OperationOutput<Name>;
  }

  /**
   * Opens one connection to the event stream and yields its changes. Pass the last received id as `lastId` to resume
   * after that event.
   */
  async function* streamChanges(
    lastId: string | null,
    signal?: AbortSignal,
  ): AsyncGenerator<{ id: string | null; change: ChangeMessage }> {
    const response = await sendRequest("/events", { signal }, lastId ? { "last-event-id": lastId } : {});
    const reader = response.body?.getReader();
    if (!reader) return;
    const [decoder, events] = [new TextDecoder(), [] as EventSourceMessage[]];
    const parser = createParser({ onEvent: (event) => events.push(event) });
    try {
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        parser.feed(decoder.decode(chunk.value, { stream: true }));
        for (const { id = null, data } of events.splice(0))
          yield { id, change: JSON.parse(data) as ChangeMessage };
      }
    } finally {
      await reader.cancel().catch(() => undefined);
    }
  }

  async function getOpenApiDocument(): Promise<unknown> {
    return (await sendRequest("/openapi.json", {}, {})).json();
  }

  return { call, streamChanges, getOpenApiDocument };
}
