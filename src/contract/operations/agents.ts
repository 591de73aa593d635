import { z } from "zod";
import {
  AGENT_COLOURS,
  AGENT_ICONS,
  CONNECTOR_NAME_HINT,
  CONNECTOR_NAME_PATTERN,
  RESTRICTION_HINT,
  RESTRICTION_PATTERN,
  SENIORITY_LEVELS,
} from "../../core/agents/agent-profile.ts";
import { createLineSchema, requiredLabelsSchema, resourceNameSchema } from "../../core/task/field-inputs.ts";
import { MIN_SECRET_LENGTH } from "../../core/text/masking.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { emptyInputSchema, nameParamsSchema, permissionInputSchema } from "../schemas/input-schemas.ts";
import { agentViewSchema, teamViewSchema } from "../views/agents.ts";

const accessSchema = permissionInputSchema.optional().describe("The widest permission that its runs get");

const teamMemberInputSchema = z.union([
  createLineSchema("A member", 2000),
  z.strictObject({
    agent: resourceNameSchema,
    guidance: createLineSchema("The guidance", 2000).optional(),
    model: createLineSchema("The model", 200).optional(),
  }),
]);

const profileInputSchema = z
  .object({
    purpose: createLineSchema("The purpose", 200).nullable().describe("What it is for, in one line"),
    icon: z.enum(AGENT_ICONS).describe("Its icon"),
    colour: z.enum(AGENT_COLOURS).describe("Its icon's colour"),
    seniority: z
      .enum(SENIORITY_LEVELS)
      .describe("How often it checks in, and who hands out work; it is no permission"),
    restrictions: z
      .array(z.string().regex(RESTRICTION_PATTERN, RESTRICTION_HINT))
      .max(100)
      .describe("What it may never do: edit, shell, web, push, tools or tool:NAME"),
    heartbeat: z
      .boolean()
      .describe("Let it check in by itself, and take up mentions, assigned work and its checklist"),
    cooldown: z
      .number()
      .int()
      .min(0)
      .max(10_080)
      .describe("Minutes between two tasks that its heartbeat starts"),
    dailyCap: z.number().int().min(0).max(1000).describe("Tasks that its heartbeat starts in a day, at most"),
  })
  .partial();

const connectorParamsSchema = z.strictObject({
  agent: resourceNameSchema,
  name: z.string().regex(CONNECTOR_NAME_PATTERN, CONNECTOR_NAME_HINT),
});

export const agentOperations = {
  "agent.add": defineOperation({
    summary: "Add any program that speaks the Agent Client Protocol",
    route: "POST /agents",
    args: ["name", "command"],
    input: nameParamsSchema.extend({
      command: z
        .array(z.string())
        .default([])
        .describe("The program and its arguments; a preset has its own"),
      access: accessSchema,
      preset: z.string().optional().describe("Set it up as that preset's program is, such as `claude`"),
    }),
    output: agentViewSchema,
  }),
  "agent.list": defineOperation({
    summary: "List agents with their health, version and ceiling",
    route: "GET /agents",
    input: emptyInputSchema,
    output: createPageSchema(agentViewSchema),
  }),
  "agent.install": defineOperation({
    summary: "Install a preset's pinned program into the home; progress comes over the event stream",
    route: "POST /agents/{name}/install",
    args: ["name"],
    input: nameParamsSchema,
    output: agentViewSchema,
  }),
  "agent.setup": defineOperation({
    summary: "Change an agent: its model, ceiling, instructions, restrictions, heartbeat and the rest",
    route: "PATCH /agents/{name}",
    args: ["name"],
    input: nameParamsSchema.extend({
      ...profileInputSchema.shape,
      access: accessSchema,
      model: createLineSchema("The model", 200)
        .nullable()
        .optional()
        .describe("The model; null leaves it to the agent"),
      requires: requiredLabelsSchema.optional().describe("A label that a worker must have to run it"),
      fallback: resourceNameSchema
        .nullable()
        .optional()
        .describe("The agent that takes over while this one is at a usage limit"),
      instructions: z.string().max(100_000).optional().describe("Standing instructions"),
      provider: z
        .enum(["anthropic", "openai", "google", "compatible"])
        .optional()
        .describe("The built-in agent's provider"),
      url: z
        .url({ protocol: /^https?$/, error: "Write the URL in full, such as http://localhost:11434/v1." })
        .nullable()
        .optional()
        .describe("The built-in agent's API address"),
      key: createLineSchema("The key", 4096)
        .nullable()
        .optional()
        .describe("The built-in agent's API key; never shown again"),
    }),
    output: agentViewSchema,
  }),
  "agent.test": defineOperation({
    summary: "Start an agent to see that it works and which models it offers",
    route: "POST /agents/{name}/test",
    args: ["name"],
    input: nameParamsSchema.extend({
      prompt: z.boolean().optional().describe("Also send one short prompt, which calls its model"),
    }),
    output: z.object({
      ok: z.boolean(),
      message: z.string(),
      version: z.string().nullable(),
      models: z.array(z.object({ id: z.string(), name: z.string() })),
    }),
  }),
  "agent.remove": defineOperation({
    summary: "Remove an agent that you added, or a preset's settings",
    route: "DELETE /agents/{name}",
    args: ["name"],
    input: nameParamsSchema,
    output: nameParamsSchema,
    confirm: (input) => `Remove the agent ${input.name}?`,
  }),

  "connector.set": defineOperation({
    summary: "Give an agent's runs an MCP server, by its URL or by the command after `--`",
    route: "PUT /agents/{agent}/connectors/{name}",
    args: ["agent", "name", "command"],
    input: connectorParamsSchema.extend({
      command: z.array(z.string()).optional().describe("The command that starts it"),
      url: z
        .url({ protocol: /^https?$/, error: "Write the URL in full, such as https://example.com/mcp." })
        .optional()
        .describe("Its address"),
      secrets: z
        .record(
          z.string().regex(/^[A-Za-z_][\w-]{0,99}$/, "Name a secret as a header or a variable is named."),
          createLineSchema("A secret", 8192)
            .min(MIN_SECRET_LENGTH, "A secret that short cannot be masked.")
            .nullable(),
        )
        .optional()
        .describe("A header for a URL, or a variable for a command; never shown again; null removes it"),
    }),
    output: agentViewSchema,
  }),
  "connector.remove": defineOperation({
    summary: "Take an MCP server from an agent, and forget its secrets",
    route: "DELETE /agents/{agent}/connectors/{name}",
    args: ["agent", "name"],
    input: connectorParamsSchema,
    output: agentViewSchema,
  }),
  "checklist.add": defineOperation({
    summary: "Add something that an agent's heartbeat starts a task for whenever it is due",
    route: "POST /agents/{agent}/checklist",
    args: ["agent", "text"],
    input: z.strictObject({
      agent: resourceNameSchema,
      text: createLineSchema("The item", 2000),
      every: z.string().default("1d").describe("How often, such as 4h or 1w"),
      project: resourceNameSchema.optional().describe("Where it is done; else the default project"),
      permission: permissionInputSchema.optional().describe("The permission of its tasks; else ask"),
    }),
    output: agentViewSchema,
  }),
  "checklist.remove": defineOperation({
    summary: "Remove an item from an agent's checklist",
    route: "DELETE /agents/{agent}/checklist/{number}",
    args: ["agent", "number"],
    input: z.strictObject({
      agent: resourceNameSchema,
      number: z.coerce.number().int().min(1).describe("Its place in the list, from 1"),
    }),
    output: agentViewSchema,
  }),
  "team.set": defineOperation({
    summary: "Make or change a team, whose lead splits each of its tasks among the members",
    route: "PUT /teams/{name}",
    args: ["name"],
    input: nameParamsSchema.extend({
      lead: resourceNameSchema
        .optional()
        .describe("The agent that hands out the work; else the most senior member"),
      members: z
        .array(teamMemberInputSchema)
        .min(1, "A team needs a member.")
        .max(50)
        .optional()
        .describe("A member, in order, as `AGENT[=MODEL] [what to give it]`"),
      parallel: z.number().int().min(1).max(100).optional().describe("Members that work at once"),
      instructions: z.string().max(100_000).optional().describe("What the lead is told about the team"),
    }),
    output: teamViewSchema,
  }),
  "team.list": defineOperation({
    summary: "List teams",
    route: "GET /teams",
    input: emptyInputSchema,
    output: createPageSchema(teamViewSchema),
  }),
  "team.remove": defineOperation({
    summary: "Remove a team; its agents stay",
    route: "DELETE /teams/{name}",
    args: ["name"],
    input: nameParamsSchema,
    output: nameParamsSchema,
    confirm: (input) => `Remove the team ${input.name}?`,
  }),
};
