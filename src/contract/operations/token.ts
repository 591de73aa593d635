import { z } from "zod";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { emptyInputSchema, nameParamsSchema } from "../schemas/input-schemas.ts";
import { TOKEN_SCOPES } from "../scopes.ts";

export const namedTokenSchema = z.object({
  name: z.string(),
  scopes: z.array(z.enum(TOKEN_SCOPES)),
  createdAt: z.string(),
  expiresAt: z.string().nullable(),
  usedAt: z.string().nullable().describe("When it was last used, to the hour"),
});
export type NamedToken = z.infer<typeof namedTokenSchema>;

export const tokenOperations = {
  "token.add": defineOperation({
    summary: "Make a named token for an assistant or a script; it is shown this once",
    route: "POST /tokens",
    args: ["name"],
    input: nameParamsSchema.extend({
      scopes: z
        .array(z.enum(TOKEN_SCOPES))
        .min(1, "A token needs at least one scope.")
        .default([...TOKEN_SCOPES])
        .describe("What it may do; all three if left out, and `read` always"),
      days: z.number().positive().max(3650).optional().describe("Let it lapse after this many days"),
    }),
    output: namedTokenSchema.extend({
      token: z.string(),
      mcp: z.string().describe("The address for MCP over HTTP"),
    }),
  }),
  "token.list": defineOperation({
    summary: "List the named tokens",
    route: "GET /tokens",
    input: emptyInputSchema,
    output: createPageSchema(namedTokenSchema),
  }),
  "token.revoke": defineOperation({
    summary: "Revoke a named token, at once",
    route: "DELETE /tokens/{name}",
    args: ["name"],
    input: nameParamsSchema,
    output: nameParamsSchema,
  }),
};
