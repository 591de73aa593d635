import { z } from "zod";

export const projectViewSchema = z.object({
  name: z.string(),
  path: z.string(),
  file: z.string(),
  base: z.string().nullable(),
  agent: z.string().nullable(),
  environment: z.string().nullable(),
  /** A command that must pass for every task in the project. */
  check: z.string().nullable(),
  /** The command that starts a preview server. */
  dev: z.string().nullable(),
  auditor: z.string().nullable(),
  /** Context that is included in the prompt of every agent in the project. */
  context: z.string(),
  /** Rules for actions that are always allowed in this project. */
  rules: z.array(z.string()),
  /** Paths outside the worktree that the project's runs may write to. */
  writable: z.array(z.string()),
  /** The names of the server's variables that the project's sandboxed runs inherit. */
  variables: z.array(z.string()),
  /** Labels that a worker must have to run the project's tasks. */
  requires: z.array(z.string()),
});
export type ProjectView = z.infer<typeof projectViewSchema>;

export const environmentViewSchema = z.object({
  name: z.string(),
  file: z.string(),
  variables: z.record(z.string(), z.string()),
  /** Secret names only. Secret values are never returned. */
  secrets: z.array(z.string()),
  setup: z.string().nullable(),
  copy: z.array(z.string()),
});
export type EnvironmentView = z.infer<typeof environmentViewSchema>;
