/** One effect of an action. The strictest finding determines the policy decision. */
export interface PolicyFinding {
  /** The kind of effect. Plan mode denies `writes`. */
  accessKind: "reads" | "writes" | "unknown";
  /** The reason that the effect needs the user's approval, or null if the Balanced level allows the effect. */
  concern: string | null;
  /** The resolved path outside the worktree that the action writes. */
  outside?: string;
  /** The resolved path outside the worktree that the action reads. */
  readOutside?: string;
  /** The name of a key or password file that a command reads. The Ask level requires approval for such a read. */
  credentialFile?: string;
  /** The argument whose effect the policy could not determine. A wildcard rule covers it only by naming it. */
  unanalysedArgument?: string;
  /** The program that causes the finding, such as `gh` or `git fetch`. */
  program?: string;
  /** True for a write to a file that controls what agents or git may execute. */
  guarded?: boolean;
  /** True if the same command text could behave differently in a later run, so no rule is offered. */
  varies?: boolean;
  /** True if a rule or a trusted command covers the effect. */
  approved?: boolean;
}

export const SAFE_READ_FINDING: PolicyFinding = { accessKind: "reads", concern: null };
export const REVERSIBLE_WRITE_FINDING: PolicyFinding = { accessKind: "writes", concern: null };

export function createUnknownFinding(concern: string): PolicyFinding {
  return { accessKind: "unknown", concern };
}

export function createRiskyReadFinding(concern: string): PolicyFinding {
  return { accessKind: "reads", concern };
}

export function createRiskyWriteFinding(concern: string): PolicyFinding {
  return { accessKind: "writes", concern };
}

/** Collapses `text` to one line and truncates it to 100 characters for use in a reason. */
export function formatExcerpt(text: string): string {
  const line = text.replace(/[\s\p{C}]+/gu, " ");
  return line.length > 100 ? `${line.slice(0, 100)}…` : line;
}
