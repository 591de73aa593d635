/**
 * Flattens an operation's input schema into a list of fields, for text-only interfaces: query strings and CLI flags.
 */

import { z } from "zod";
import type { Operation } from "../operation.ts";
import type { InputField } from "./input-field.ts";

type JsonSchema = z.core.JSONSchema.JSONSchema;

const FIELD_TYPE_BY_JSON_TYPE: Record<string, InputField["type"]> = {
  number: "number",
  integer: "number",
  boolean: "boolean",
  array: "list",
  object: "map",
};

export function toJsonSchema(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema: _, ...json } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return json;
}

function getPrimaryVariant(schema: JsonSchema): JsonSchema {
  return schema.anyOf?.[0] ?? schema.oneOf?.[0] ?? schema;
}

function getFieldType(schema: JsonSchema): InputField["type"] {
  return FIELD_TYPE_BY_JSON_TYPE[[getPrimaryVariant(schema).type].flat()[0] ?? ""] ?? "text";
}

export function listInputFields(operation: Operation): (InputField & { schema: JsonSchema })[] {
  const { properties = {}, required = [] } = toJsonSchema(operation.input, "input");
  return (Object.entries(properties) as [string, JsonSchema][]).map(([name, schema]) => {
    const primaryVariant = getPrimaryVariant(schema);
    const item = primaryVariant.items ?? primaryVariant.additionalProperties;
    return {
      name,
      schema,
      description: schema.description ?? primaryVariant.description ?? "",
      type: primaryVariant.properties ? "object" : getFieldType(schema),
      itemType: typeof item === "object" ? getFieldType(item as JsonSchema) : "text",
      isRequired: required.includes(name),
      fallback: schema.default,
      isNullable: (schema.anyOf ?? [schema]).flatMap((variant) => variant.type ?? []).includes("null"),
      choices: ((primaryVariant.items as JsonSchema | undefined)?.enum ?? primaryVariant.enum ?? []).map(
        String,
      ),
    };
  });
}
