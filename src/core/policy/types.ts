import type { Permission } from "../vocabulary.ts";

export interface PolicyContext {
  /** The stricter of the task's permission and the agent's ceiling. */
  level: Permission;
  /** What the agent may not do at any level. */
  restrictions?: string[];
  /** True until the person approves the plan: nothing may be changed, at any level. */
  planning: boolean;
  /** Absolute, with symlinks resolved. */
  worktree: string;
  branch: string;
  /** The folder that `~` stands for. */
  userHome: string;
  /** Commands the person wrote for this project or task: checks and the set-up command. */
  trustedCommands: string[];
  /** The project's "always allow" rules, each as `ruleFor` wrote it or as the person typed it. */
  rules: string[];
  /**
   * Follows an absolute path as the kernel would, symlinks before `..`, even if its end does not
   * exist yet. Passed in so that the policy touches no disk itself.
   */
  resolvePath(path: string): string;
}

export interface Judgement {
  verdict: "allow" | "ask" | "deny";
  /** One sentence for the person or the agent: why it asks, or why it need not. */
  reason: string;
  /** Resolved paths outside the worktree that the action would write, which a sandbox blocks. */
  writesOutside: string[];
  readsOutside: string[];
  /** The programs in it that are known to need asking. */
  programs: string[];
}
