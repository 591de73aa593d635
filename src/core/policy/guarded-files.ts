/** Entries in the worktree root that control what git or an agent may execute. */
export const GUARDED_ENTRIES = [
  ...[".git", ".mcp.json", "opencode.json", "opencode.jsonc", ".opencode", ".gemini", ".qwen", ".codex"],
  ...[".claude/settings.json", ".claude/settings.local.json", ".claude/hooks"],
];

const AGENT_SETTINGS_LABEL = "an agent's own permissions or hooks";

// The patterns match at any depth, because a directory can be moved or entered, and ignore case, as macOS does.
const GUARDED_PATH_PATTERNS: [RegExp, string][] = [
  [/(^|\/)\.git(\/|$)/i, "git's own files"],
  // Git treats any directory with a `HEAD` file as a repository, and executes the commands in the adjacent config.
  [/(^|\/)HEAD$/, "git's own files"],
  [/(^|\/)(\.opencode|\.gemini|\.qwen|\.codex|\.claude\/hooks)(\/|$)/i, AGENT_SETTINGS_LABEL],
  [/(^|\/)(\.mcp\.json|opencode\.jsonc?|\.claude|\.claude\/settings[^/]*\.json)$/i, AGENT_SETTINGS_LABEL],
];

/**
 * Describes the guarded configuration at `path` if a write could widen an agent's access. Otherwise returns undefined.
 */
export function describeGuardedPath(path: string): string | undefined {
  const normalizedPath = path.replaceAll("\\", "/").normalize("NFKC");
  return GUARDED_PATH_PATTERNS.find(([pattern]) => pattern.test(normalizedPath))?.[1];
}

/**
 * Returns whether `path` would be parsed as an option or an outside path when a glob or `xargs` passes it to a program.
 * Such commands can be allowed only because creating such a file requires approval.
 */
export function isMisleadingName(path: string): boolean {
  const unquoted = path.replace(/["'\\]/g, "");
  const looksLikeOption = /(^|\/)--|\s-\S/.test(unquoted);
  const looksLikePath = /(^|[\s/])(\/|\.\.([\s/]|$)|\.\.?[*?[])|\s$/.test(unquoted);
  return looksLikeOption || looksLikePath;
}
