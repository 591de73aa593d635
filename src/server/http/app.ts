import type { HttpBindings } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import { API_PREFIX, SOURCE_HEADER } from "../../contract/client.ts";
import { operationEntries } from "../../contract/index.ts";
import { SerializedPage } from "../../contract/pagination/serialized-page.ts";
import { listInputFields } from "../../contract/schemas/field-introspection.ts";
import type { InputField } from "../../contract/schemas/input-field.ts";
import { DomainError, HTTP_STATUS_BY_ERROR_CODE } from "../../core/errors/domain-error.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { HookRegistry } from "../../engine/hooks/hooks.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { Store } from "../../storage/store.ts";
import type { AuthService } from "../auth/auth-service.ts";
import type { AccessRequirement } from "../auth/authorize.ts";
import { assertAllowedOrigin } from "../auth/origin-check.ts";
import { ANONYMOUS_PRINCIPAL, type Principal, toAssistantPrincipal } from "../auth/principal.ts";
import { toDomainError } from "../operations/errors.ts";
import {
  getAccessRequirement,
  type OperationCaller,
  type OperationExecutor,
} from "../operations/operation-executor.ts";
import { streamChanges } from "./event-stream.ts";
import { getOpenApiDocument } from "./openapi.ts";
import { createBodyLimitMiddleware, type HttpContext, parseJsonBody, parseQuery } from "./request-input.ts";

const SECURITY_HEADERS = new Map([
  [
    "content-security-policy",
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; base-uri 'none'; form-action 'self'; object-src 'none'; frame-ancestors 'none'",
  ],
  ["x-content-type-options", "nosniff"],
  ["referrer-policy", "no-referrer"],
  ["cross-origin-resource-policy", "same-origin"],
]);

const EVENTS_ACCESS: AccessRequirement = { name: "events", caller: "owner" };
const OPENAPI_ACCESS: AccessRequirement = { name: "openapi", caller: "owner", scope: "read" };
const UNKNOWN_ROUTE_ACCESS: AccessRequirement = { name: "unknown", caller: "owner" };

interface Dependencies {
  runtime: Runtime;
  hooks: HookRegistry;
  feed: ChangeFeed;
  store: Store;
  auth: AuthService;
  operations: OperationExecutor;
}

function createCaller(
  http: HttpContext,
  principal: Principal,
  claimedSource = http.req.header(SOURCE_HEADER),
): OperationCaller {
  const source =
    claimedSource === "board" || claimedSource === "cli" || claimedSource === "mcp" ? claimedSource : "api";
  return {
    principal: source === "mcp" ? toAssistantPrincipal(principal) : principal,
    source,
    headers: http.env.incoming.headers,
    signal: () => http.req.raw.signal,
  };
}

export function createApp(deps: Dependencies, webDirectory: string) {
  const { auth, operations } = deps;
  const app = new Hono<{ Bindings: HttpBindings }>();

  function admitRequest(http: HttpContext, requirement: AccessRequirement): Principal {
    const principal =
      requirement.caller === "anyone"
        ? ANONYMOUS_PRINCIPAL
        : auth.authenticate(http.req.header("authorization"));
    operations.authorizer.authorize(principal, requirement);
    return principal;
  }

  app.onError((error, http) => {
    const { code, message } = toDomainError(error, deps.runtime.logError);
    // The remainder of an oversized body is never read, so the connection cannot be reused.
    if (code === "too_large" && !http.env.incoming.complete) http.header("connection", "close");
    return http.json({ code, message }, HTTP_STATUS_BY_ERROR_CODE[code]);
  });

  app.use((http, next) => {
    http.env.outgoing.setHeaders(SECURITY_HEADERS);
    assertAllowedOrigin(deps, http.env.incoming.headers.host, http.req.header("origin"));
    return next();
  });

  for (const [name, operation] of operationEntries) {
    const [method = "", path = ""] = operation.route.split(" ");
    const enforceBodyLimit = createBodyLimitMiddleware(operation);
    const requirement = getAccessRequirement(name);
    let fields: InputField[] | undefined;
    app.on(method, API_PREFIX + path.replace(/\{(\w+)\}/g, ":$1"), async (http) => {
      const principal = admitRequest(http, requirement);
      let input: object = {};
      if (method === "GET") {
        fields ??= listInputFields(operation);
        input = parseQuery(http, fields);
      } else {
        await enforceBodyLimit(http, async () => {
          input = await parseJsonBody(http);
        });
      }
      const output = await operations.execute(
        name,
        { ...input, ...http.req.param() },
        createCaller(http, principal),
      );
      return http.body(output instanceof SerializedPage ? output.bytes : JSON.stringify(output), 200, {
        "content-type": "application/json",
        "cache-control": "no-store",
      });
    });
  }

  app.get(`${API_PREFIX}/events`, (http) => {
    admitRequest(http, EVENTS_ACCESS);
    auth.trackStream(http.env.outgoing);
    streamChanges(deps.feed, http.req.header("last-event-id"), http.env.outgoing);
    return RESPONSE_ALREADY_SENT;
  });

  app.get(`${API_PREFIX}/openapi.json`, (http) => {
    admitRequest(http, OPENAPI_ACCESS);
    return http.json(getOpenApiDocument(deps.runtime.version));
  });

  app.all("/mcp", createBodyLimitMiddleware(null), async (http) => {
    const principal = auth.authenticate(http.req.header("authorization"));
    const { handleMcpRequest } = await import("../mcp/mcp.ts");
    return handleMcpRequest(
      deps,
      http.req.raw,
      createCaller(http, principal, principal.kind === "run" ? undefined : "mcp"),
    );
  });

  app.all("/api/*", (http) => {
    admitRequest(http, UNKNOWN_ROUTE_ACCESS);
    throw new DomainError(
      "not_found",
      `There is no ${http.req.method} ${http.req.path}. ${API_PREFIX}/openapi.json lists the operations.`,
    );
  });

  // Asset file names change with their content, so assets can be cached indefinitely.
  const createCacheMiddleware = (policy: string) => (http: HttpContext, next: () => Promise<void>) => {
    http.header("cache-control", policy);
    return next();
  };
  app.get(
    "/assets/*",
    createCacheMiddleware("max-age=31536000, immutable"),
    serveStatic({ root: webDirectory }),
    (http) => http.text("Not found", 404, { "cache-control": "no-store" }),
  );
  app.get("/.well-known/*", (http) => http.text("Not found", 404));
  app.get(
    "*",
    createCacheMiddleware("no-cache"),
    serveStatic({ root: webDirectory }),
    serveStatic({ root: webDirectory, path: "index.html" }),
  );
  return app;
}
