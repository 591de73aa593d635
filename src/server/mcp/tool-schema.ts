import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import type { z } from "zod";
import { toJsonSchema } from "../../contract/schemas/field-introspection.ts";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import { parseInput } from "../operations/errors.ts";

type ToolSchema = StandardSchemaWithJSON<object>;

const toolSchemaCache = new WeakMap<z.ZodObject, ToolSchema>();

function createToolSchema(schema: z.ZodObject): ToolSchema {
  let jsonSchema: Record<string, unknown> | undefined;
  const getJsonSchema = () => {
    jsonSchema ??= toJsonSchema(schema, "input");
    return jsonSchema;
  };
  const validate = (input: unknown) => {
    try {
      return { value: parseInput(schema, input) };
    } catch (error) {
      return { issues: [{ message: getErrorMessage(error) }] };
    }
  };
  return {
    "~standard": {
      version: 1,
      vendor: "missionctl",
      validate,
      jsonSchema: { input: getJsonSchema, output: getJsonSchema },
    },
  };
}

/**
 * Adapts `schema` for the MCP library. The result is cached, because the library creates a server per request and would
 * regenerate every tool's JSON Schema. Validation errors have the same messages as over HTTP.
 */
export function getToolSchema(schema: z.ZodObject): ToolSchema {
  return toolSchemaCache.getOrInsertComputed(schema, createToolSchema);
}
