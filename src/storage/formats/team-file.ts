/** Format of a team file. The body contains team-wide instructions for the lead. */
import type { FrontmatterFormat } from "./frontmatter.ts";
import * as values from "./value-readers.ts";
import { isMapping } from "./yaml.ts";

export interface TeamMember {
  agent: string;
  /** Description of the tasks that the lead should assign to this member. */
  guidance?: string;
  model?: string;
}

export interface TeamFrontmatter {
  lead: string;
  members: TeamMember[];
  /** Maximum number of members that run concurrently. */
  parallel: number;
}

function readMember(raw: unknown): TeamMember {
  if (!isMapping(raw)) return { agent: values.readName(raw) };
  return {
    agent: values.readName(raw.agent),
    ...(raw.guidance ? { guidance: values.readString(raw.guidance) } : {}),
    ...(raw.model ? { model: values.readString(raw.model) } : {}),
  };
}

export const teamFormat: FrontmatterFormat<TeamFrontmatter> = {
  defaults: { lead: "", members: [], parallel: 3 },
  fields: {
    lead: { read: values.readName },
    members: { read: (raw) => (Array.isArray(raw) ? raw : values.readDelimitedList(raw)).map(readMember) },
    parallel: { read: values.readCount },
  },
  validate({ lead, parallel }) {
    if (!lead) throw new Error("A team needs a `lead`: the agent that splits up its tasks.");
    if (parallel < 1) throw new Error("`parallel` must be 1 or more.");
  },
};
