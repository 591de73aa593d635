import { z } from "zod";
import { API_PREFIX } from "../../contract/client.ts";
import { type OperationName, operationEntries } from "../../contract/index.ts";
import type { Operation } from "../../contract/operation.ts";
import { listInputFields, toJsonSchema } from "../../contract/schemas/field-introspection.ts";
import { findRequiredScope } from "../../contract/scopes.ts";
import { changeMessageSchema } from "../../contract/views/server.ts";
import { taskViewSchema } from "../../contract/views/tasks.ts";
import { HTTP_STATUS_BY_ERROR_CODE } from "../../core/errors/domain-error.ts";

const errorSchema = z.object({ code: z.enum(Object.keys(HTTP_STATUS_BY_ERROR_CODE)), message: z.string() });
const toJsonContent = (schema: object) => ({ "application/json": { schema } });

/**
 * Response schemas shared by many operations. Each is emitted once as a component, and generated clients use its name.
 */
const COMPONENT_SCHEMAS: Record<string, z.ZodType> = { Error: errorSchema, Task: taskViewSchema };

function toResponseContent(schema: z.ZodType) {
  const name = Object.keys(COMPONENT_SCHEMAS).find((schemaName) => COMPONENT_SCHEMAS[schemaName] === schema);
  return toJsonContent(name ? { $ref: `#/components/schemas/${name}` } : toJsonSchema(schema, "output"));
}

const errorResponse = { description: "A refusal", content: toResponseContent(errorSchema) };

export function describeRequiredAuth(name: OperationName, { caller }: Operation): string {
  if (caller) return caller === "run" ? "Needs a run's token." : "Needs no token.";
  const scope = findRequiredScope(name);
  return scope ? `Needs your own token, or one with the scope \`${scope}\`.` : "Needs your own token.";
}

function describeOperation(name: OperationName, operation: Operation) {
  const fields = listInputFields(operation);
  const isInPath = (field: { name: string }) => operation.route.includes(`{${field.name}}`);
  const bodyFields = operation.route.startsWith("GET") ? [] : fields.filter((field) => !isInPath(field));
  const body = {
    type: "object",
    properties: Object.fromEntries(bodyFields.map((field) => [field.name, field.schema])),
    required: bodyFields.filter((field) => field.isRequired).map((field) => field.name),
  };
  return {
    operationId: name,
    summary: operation.summary,
    ...(operation.caller === "anyone" && { security: [] }),
    tags: [name.split(".")[0]],
    description: describeRequiredAuth(name, operation),
    ...(!operation.caller && { "x-command": `missionctl ${name.replace(".", " ")}` }),
    parameters: fields
      .filter((field) => !bodyFields.includes(field))
      .map((field) => ({
        name: field.name,
        in: isInPath(field) ? "path" : "query",
        required: field.isRequired,
        schema: field.schema,
      })),
    ...(bodyFields.length > 0 && {
      requestBody: { required: body.required.length > 0, content: toJsonContent(body) },
    }),
    responses: {
      200: { description: "Done", content: toResponseContent(operation.output) },
      default: errorResponse,
    },
  };
}

function buildOpenApiDocument(version: string) {
  const streamContent = { "text/event-stream": { schema: toJsonSchema(changeMessageSchema, "output") } };
  const paths: Record<string, Record<string, object>> = {
    "/events": {
      get: {
        operationId: "events",
        tags: ["events"],
        description: "Needs your own token.",
        summary: "Follow changes as server-sent events; send Last-Event-ID to resume",
        responses: {
          200: { description: "Each event's data is one change", content: streamContent },
          default: errorResponse,
        },
      },
    },
  };
  for (const [name, operation] of operationEntries) {
    const [method = "", path = ""] = operation.route.split(" ");
    paths[path] = { ...paths[path], [method.toLowerCase()]: describeOperation(name, operation) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Mission Control", version },
    servers: [{ url: API_PREFIX }],
    security: [{ token: [] }],
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: Object.fromEntries(
        Object.entries(COMPONENT_SCHEMAS).map(([name, schema]) => [name, toJsonSchema(schema, "output")]),
      ),
    },
    paths,
  };
}

let cachedDocument: ReturnType<typeof buildOpenApiDocument> | undefined;

/** Builds the document on the first call and caches it, because generating all schemas blocks the event loop. */
export function getOpenApiDocument(version: string) {
  cachedDocument ??= buildOpenApiDocument(version);
  return cachedDocument;
}
