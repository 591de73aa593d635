import { z } from "zod";
import { settingsSchema } from "../../core/settings/settings.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { emptyInputSchema } from "../schemas/input-schemas.ts";
import { fileProblemSchema, serverStatusSchema } from "../views/server.ts";

const signInLinkSchema = z.object({ url: z.string().describe("Signs one browser in, once") });

export const browserSessionSchema = z.object({
  id: z.string(),
  name: z.string().describe("As it names itself, such as Safari on iPhone"),
  host: z.string().describe("The address under which it signed in"),
  createdAt: z.string(),
  usedAt: z.string().describe("When it was last used, to the hour"),
});
export type BrowserSession = z.infer<typeof browserSessionSchema>;

export const serverOperations = {
  status: defineOperation({
    summary: "Say whether the server runs, and what it is doing",
    route: "GET /status",
    input: emptyInputSchema,
    output: serverStatusSchema,
  }),
  stop: defineOperation({
    summary: "Stop the server; live runs resume when it starts again",
    route: "POST /server/stop",
    input: emptyInputSchema,
    output: z.object({ pid: z.number() }),
  }),
  open: defineOperation({
    summary: "Open the board in your browser, signed in",
    route: "POST /session/links",
    input: emptyInputSchema,
    output: signInLinkSchema,
  }),
  demo: defineOperation({
    summary: "Try the whole flow in a throw-away home, with a sample repository and a scripted agent",
    route: "POST /demo",
    input: emptyInputSchema,
    output: signInLinkSchema,
  }),
  doctor: defineOperation({
    summary: "Check git, the agents, the sandbox and the record",
    route: "GET /doctor",
    input: emptyInputSchema,
    output: z.object({
      ok: z.boolean(),
      checks: z.array(
        z.object({ name: z.string(), result: z.enum(["ok", "warning", "error"]), message: z.string() }),
      ),
      problems: z.array(fileProblemSchema),
    }),
  }),
  "session.trade": defineOperation({
    summary: "Trade a one-time launch code for a token of this browser's own",
    route: "POST /session",
    caller: "anyone",
    input: z.strictObject({ code: z.string().max(200) }),
    output: z.object({ token: z.string() }),
  }),
  "browser.list": defineOperation({
    summary: "List the browsers and phones that are signed in",
    route: "GET /browsers",
    input: emptyInputSchema,
    output: createPageSchema(
      browserSessionSchema.extend({ isCurrent: z.boolean().describe("It is the one that asks") }),
    ),
  }),
  "browser.revoke": defineOperation({
    summary: "Sign one browser or phone out, at once",
    route: "DELETE /browsers/{id}",
    args: ["id"],
    input: z.strictObject({ id: z.string().describe("As `browser list` gives it") }),
    output: browserSessionSchema,
  }),
  "problem.list": defineOperation({
    summary: "List the files of the record that could not be read",
    route: "GET /problems",
    input: emptyInputSchema,
    output: createPageSchema(fileProblemSchema),
  }),
  "config.show": defineOperation({
    summary: "Show every setting",
    route: "GET /config",
    input: emptyInputSchema,
    output: settingsSchema,
  }),
  "config.set": defineOperation({
    summary: "Change a setting",
    route: "PUT /config/{key}",
    args: ["key", "value"],
    input: z.strictObject({
      key: z.string().describe("Such as limits.running"),
      value: z
        .union([z.string(), z.number(), z.boolean(), z.null()])
        .describe("Empty or null for the default"),
    }),
    output: settingsSchema,
  }),
};
