import { z } from "zod";
import { AGENT_COLOURS, AGENT_ICONS, SENIORITY_LEVELS } from "../../core/agents/agent-profile.ts";
import { PERMISSION_LEVELS } from "../../core/task/vocabulary.ts";

const checklistItemSchema = z.object({
  text: z.string(),
  /** Repeat interval, such as `4h` or `1d`. */
  every: z.string(),
  project: z.string().optional(),
  permission: z.enum(PERMISSION_LEVELS).optional(),
});
export type ChecklistItem = z.infer<typeof checklistItemSchema>;

/** An MCP server that is available to an agent's runs, specified by either `url` or `command`. */
const connectorViewSchema = z.object({
  name: z.string(),
  url: z.string().optional(),
  command: z.array(z.string()).optional(),
  /** Secret names only. Secret values are never returned. */
  secrets: z.array(z.string()),
});
export type ConnectorView = z.infer<typeof connectorViewSchema>;

const agentProfileSchema = z.object({
  purpose: z.string().nullable(),
  icon: z.enum(AGENT_ICONS),
  colour: z.enum(AGENT_COLOURS),
  seniority: z.enum(SENIORITY_LEVELS),
  /** Actions that are denied to the agent at every permission level. */
  restrictions: z.array(z.string()),
  connectors: z.array(connectorViewSchema),
  heartbeat: z.boolean(),
  /** Minimum interval, in minutes, between two tasks started by the agent's heartbeat. */
  cooldown: z.number(),
  /** Maximum number of tasks that the agent's heartbeat starts per day. */
  dailyCap: z.number(),
  checklist: z.array(checklistItemSchema),
});
export type AgentProfile = z.infer<typeof agentProfileSchema>;

export const teamViewSchema = z.object({
  name: z.string(),
  file: z.string(),
  lead: z.string(),
  members: z.array(
    z.object({ agent: z.string(), guidance: z.string().optional(), model: z.string().optional() }),
  ),
  parallel: z.number(),
  /** Team-wide instructions for the lead agent. */
  instructions: z.string(),
});
export type TeamView = z.infer<typeof teamViewSchema>;

export const agentViewSchema = agentProfileSchema.extend({
  name: z.string(),
  title: z.string(),
  preset: z.string().nullable(),
  command: z.array(z.string()),
  /**
   * `missing`: the agent is not installed, or its command was not found. `unconfigured`: the agent needs `agent setup`.
   */
  health: z.enum(["ready", "missing", "installing", "unconfigured"]),
  /** The error and how to fix it, or the installation progress. */
  detail: z.string().nullable(),
  installable: z.boolean(),
  version: z.string().nullable(),
  /** The maximum permission level of the agent's runs. */
  access: z.enum(PERMISSION_LEVELS),
  model: z.string().nullable(),
  provider: z.string().nullable(),
  url: z.string().nullable(),
  /** The agent to use while this agent is at a usage limit. */
  fallback: z.string().nullable(),
  requires: z.array(z.string()),
  instructions: z.string(),
  scripted: z.boolean(),
  isDefault: z.boolean(),
  /** Path of the agent's file, or null for a preset that has no file yet. */
  file: z.string().nullable(),
});
export type AgentView = z.infer<typeof agentViewSchema>;
