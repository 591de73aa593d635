/** The profile fields of an agent's file: identity, restrictions, connectors and heartbeat settings. */
import type { AgentProfile, ChecklistItem, ConnectorView } from "../../contract/views/agents.ts";
import {
  AGENT_COLOURS,
  AGENT_ICONS,
  CONNECTOR_NAME_HINT,
  CONNECTOR_NAME_PATTERN,
  RESTRICTION_HINT,
  RESTRICTION_PATTERN,
  SENIORITY_LEVELS,
} from "../../core/agents/agent-profile.ts";
import { parseInterval } from "../../core/schedules/cadence.ts";
import { PERMISSION_LEVELS } from "../../core/task/vocabulary.ts";
import type { FrontmatterFormat } from "./frontmatter.ts";
import * as values from "./value-readers.ts";
import { isMapping } from "./yaml.ts";

export type ConnectorConfig = Omit<ConnectorView, "secrets">;
export type ProfileFrontmatter = Omit<AgentProfile, "connectors"> & { connectors: ConnectorConfig[] };

const DEFAULT_CHECKLIST_INTERVAL = "1d";

export function readCommand(raw: unknown): string[] {
  if (Array.isArray(raw))
    return raw.map((argument) => (typeof argument === "string" ? argument : values.readString(argument)));
  if (/["'\\]/.test(values.readString(raw)))
    throw new Error("write a command with quotes as a list: [program, 'one word'].");
  return values.readString(raw).split(/\s+/);
}

function readRestrictions(raw: unknown): string[] {
  const restrictions = values.readDelimitedList(raw).map((restriction) => restriction.toLowerCase());
  const invalidRestriction = restrictions.find((restriction) => !RESTRICTION_PATTERN.test(restriction));
  if (invalidRestriction) throw new Error(`"${invalidRestriction}" is not known. ${RESTRICTION_HINT}`);
  return restrictions;
}

function readConnector(raw: unknown): ConnectorConfig {
  if (!isMapping(raw) || !raw.name || !raw.url === !raw.command)
    throw new Error("each has a `name`, and either a `url` or a `command`.");
  const name = values.readString(raw.name);
  if (!CONNECTOR_NAME_PATTERN.test(name)) throw new Error(CONNECTOR_NAME_HINT);
  return raw.url ? { name, url: values.readString(raw.url) } : { name, command: readCommand(raw.command) };
}

function readChecklistItem(raw: unknown): ChecklistItem {
  if (!isMapping(raw)) return { text: values.readString(raw), every: DEFAULT_CHECKLIST_INTERVAL };
  if (!raw.text) throw new Error("each item has a `text`. If a plain line holds a colon, put it in quotes.");
  const interval = values.readString(raw.every || DEFAULT_CHECKLIST_INTERVAL);
  parseInterval(interval);
  return {
    text: values.readString(raw.text),
    every: interval,
    ...(raw.project ? { project: values.readName(raw.project) } : {}),
    ...(raw.permission ? { permission: values.createEnumReader(PERMISSION_LEVELS)(raw.permission) } : {}),
  };
}

export const profileFormat: FrontmatterFormat<ProfileFrontmatter> = {
  defaults: {
    purpose: null,
    icon: "bot",
    colour: "grey",
    seniority: "specialist",
    restrictions: [],
    connectors: [],
    heartbeat: false,
    cooldown: 15,
    dailyCap: 12,
    checklist: [],
  },
  fields: {
    purpose: { read: values.readString, keepsHash: true },
    icon: { read: values.createEnumReader(AGENT_ICONS) },
    colour: {
      read: values.createEnumReader(AGENT_COLOURS, { grey: ["gray"], violet: ["purple"] }),
      aliases: ["color"],
    },
    seniority: { read: values.createEnumReader(SENIORITY_LEVELS) },
    restrictions: { read: readRestrictions },
    connectors: { read: (raw) => [raw].flat().map(readConnector) },
    heartbeat: { read: values.readBoolean },
    cooldown: { read: values.readCount },
    dailyCap: { read: values.readCount },
    checklist: { read: (raw) => [raw].flat().map(readChecklistItem) },
  },
};
