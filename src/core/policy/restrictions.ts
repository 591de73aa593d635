import { RESTRICTION_LABELS, type Restriction } from "../agents/agent-profile.ts";
import type { Action } from "../task/action.ts";
import type { PolicyFinding } from "./findings.ts";

const VIOLATION_PREDICATES: Record<Restriction, (action: Action, findings: PolicyFinding[]) => boolean> = {
  edit: ({ kind }, findings) =>
    kind === "edit" || (kind === "execute" && findings.some(({ accessKind }) => accessKind === "writes")),
  shell: ({ kind }) => kind === "execute",
  web: (action) =>
    action.kind === "fetch" ||
    (action.kind === "execute" && /(^|[\s;&|(/])(curl|wget)\s/.test(action.command)),
  push: (action) =>
    action.kind === "push" ||
    (action.kind === "execute" && /\bgit(\s+-\S+(\s+[^\s-]\S*)?){0,8}\s+push\b/.test(action.command)),
  tools: ({ kind }) => kind === "other",
};

/** Agents format tool names differently, such as `mcp__github__close_issue` and `github: close_issue`. */
function normalizeToolName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ");
}

/**
 * Returns the denial reason if `action` violates one of `restrictions`, otherwise null. Restrictions override the
 * permission level and the project's rules.
 */
export function findRestrictionViolation(
  action: Action,
  findings: PolicyFinding[],
  restrictions: string[],
): string | null {
  for (const restriction of restrictions) {
    const tool = /^tool:(.+)$/.exec(restriction)?.[1];
    const isViolated = tool
      ? action.kind === "other" && normalizeToolName(action.title).includes(normalizeToolName(tool))
      : VIOLATION_PREDICATES[restriction as Restriction](action, findings);
    const restrictionLabel = tool ? `use ${tool}` : RESTRICTION_LABELS[restriction as Restriction];
    if (isViolated)
      return `This agent may not ${restrictionLabel}, so go on without that or say what you need.`;
  }
  return null;
}
