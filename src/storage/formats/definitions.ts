/**
 * Formats of the project, agent and environment files that tasks reference by name. A project's body is its context; an
 * agent's body is its instructions.
 */

import { PERMISSION_LEVELS, type PermissionLevel } from "../../core/task/vocabulary.ts";
import { type ProfileFrontmatter, profileFormat, readCommand } from "./agent-profile.ts";
import type { FrontmatterFormat } from "./frontmatter.ts";
import * as values from "./value-readers.ts";

interface ProjectFrontmatter {
  path: string;
  base: string | null;
  agent: string | null;
  environment: string | null;
  check: string | null;
  dev: string | null;
  auditor: string | null;
  rules: string[];
  writable: string[];
  variables: string[];
  requires: string[];
}

export const projectFormat: FrontmatterFormat<ProjectFrontmatter> = {
  defaults: {
    path: "",
    base: null,
    agent: null,
    environment: null,
    check: null,
    dev: null,
    auditor: null,
    rules: [],
    writable: [],
    variables: [],
    requires: [],
  },
  fields: {
    path: { read: values.readString },
    base: { read: values.readString },
    agent: { read: values.readName },
    environment: { read: values.readName },
    check: { read: values.readString },
    dev: { read: values.readString },
    auditor: { read: values.readName },
    rules: { read: values.readStringList },
    writable: { read: values.readStringList },
    variables: { read: values.readDelimitedList },
    requires: { read: values.readDelimitedList },
  },
};

export interface AgentFrontmatter extends ProfileFrontmatter {
  /** The preset whose behaviour the agent inherits. A file named after a preset uses that preset implicitly. */
  preset: string | null;
  command: string[];
  access: PermissionLevel;
  model: string | null;
  provider: string | null;
  url: string | null;
  fallback: string | null;
  requires: string[];
}

export const agentFormat: FrontmatterFormat<AgentFrontmatter> = {
  defaults: {
    preset: null,
    command: [],
    access: "full",
    model: null,
    provider: null,
    url: null,
    fallback: null,
    requires: [],
    ...profileFormat.defaults,
  },
  fields: {
    preset: { read: values.readName },
    command: { read: readCommand },
    access: { read: values.createEnumReader(PERMISSION_LEVELS) },
    model: { read: values.readString },
    provider: { read: values.createEnumReader(["anthropic", "openai", "google", "compatible"]) },
    url: { read: values.readString },
    fallback: { read: values.readName },
    requires: { read: values.readDelimitedList },
    ...profileFormat.fields,
  },
};

interface EnvironmentFrontmatter {
  variables: Record<string, string>;
  setup: string | null;
  copy: string[];
}

export const environmentFormat: FrontmatterFormat<EnvironmentFrontmatter> = {
  defaults: { variables: {}, setup: null, copy: [] },
  fields: {
    variables: { read: values.readMapping },
    setup: { read: values.readString },
    copy: { read: values.readDelimitedList },
  },
};
