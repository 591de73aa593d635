/** The subset of JSON Schema that the API reference renders. */

export interface JsonSchema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | boolean;
  required?: string[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
}

type OpenApiContent = { content: Record<string, { schema: JsonSchema }> };

interface OpenApiOperation {
  operationId: string;
  summary: string;
  description: string;
  tags: string[];
  "x-command"?: string;
  parameters?: { name: string; in: "path" | "query"; required: boolean; schema: JsonSchema }[];
  requestBody?: OpenApiContent;
  responses: { 200: OpenApiContent };
}

export interface OpenApiDocument {
  components: { schemas: Record<string, JsonSchema> };
  paths: Record<string, Record<string, OpenApiOperation>>;
}

export type OpenApiRoute = OpenApiOperation & { method: string; path: string };

export function listOpenApiRoutes({ paths }: OpenApiDocument): OpenApiRoute[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      path,
    })),
  );
}

export function findContentSchema(body: OpenApiContent | undefined): JsonSchema | undefined {
  return Object.values(body?.content ?? {})[0]?.schema;
}

export function findResponseSchema(
  { responses }: OpenApiRoute,
  { components }: OpenApiDocument,
): JsonSchema | undefined {
  const schema = findContentSchema(responses[200]);
  return schema?.$ref ? components.schemas[schema.$ref.replace(/.*\//, "")] : schema;
}

export function formatSchemaType(schema: JsonSchema): string {
  const variants = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (variants) return [...new Set(variants.map(formatSchemaType))].join(" | ");
  const values = schema.enum ?? ("const" in schema ? [schema.const] : null);
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  return schema.items
    ? `list of ${formatSchemaType(schema.items)}`
    : [schema.type ?? "any"].flat().join(" | ");
}

/** Returns the object schemas that `schema` allows, searching its variants, array items and record values. */
export function listObjectSchemas(schema: JsonSchema): JsonSchema[] {
  if (schema.properties) return [schema];
  const { anyOf, oneOf, allOf, items, additionalProperties } = schema;
  const subschemas = anyOf ?? oneOf ?? allOf ?? [items ?? additionalProperties];
  return subschemas.flatMap((subschema) =>
    typeof subschema === "object" ? listObjectSchemas(subschema) : [],
  );
}

function createSampleValue(name: string, schema: JsonSchema): unknown {
  if (schema.enum) return schema.enum[0];
  const samples: Record<string, unknown> = { array: [], object: {}, number: 1, integer: 1, boolean: true };
  return samples[String(schema.type)] ?? name.toUpperCase();
}

/** Builds a `curl` command with only the required inputs. Uppercase names are placeholders. */
export function buildCurlCommand(
  { method, path, parameters = [], requestBody }: OpenApiRoute,
  baseUrl: string,
): string {
  const { properties = {}, required = [] } = findContentSchema(requestBody) ?? {};
  const body = Object.fromEntries(
    required.map((name) => [name, createSampleValue(name, properties[name] ?? {})]),
  );
  const query = parameters
    .filter((parameter) => parameter.in === "query" && parameter.required)
    .map(({ name, schema }) => `${name}=${createSampleValue(name, schema)}`);
  const url =
    baseUrl +
    path.replace(/\{(\w+)\}/g, (_, name: string) => name.toUpperCase()) +
    (query.length > 0 ? `?${query.join("&")}` : "");
  return [
    `curl ${method === "GET" ? "" : `-X ${method} `}'${url}'`,
    '-H "Authorization: Bearer $(missionctl token)"',
    ...(required.length > 0 ? [`--json '${JSON.stringify(body)}'`] : []),
  ].join(" \\\n  ");
}
