const CODE_PATTERN = /(`{3,}|~{3,})[\s\S]*?(?:\1|$)|`[^`\n]*`/g;
const BLOCKQUOTE_PATTERN = /^ {0,3}>.*/gm;
/** Does not match inside an email address, a path or a package name, such as `a@b.c`, `x/@b` or `@scope/name`. */
const MENTION_PATTERN = /(?<![\p{L}\p{N}_@/.\\-])@([\p{L}\p{N}][\p{L}\p{M}\p{N}._-]*)(\/)?/gu;

/**
 * Returns the distinct `agents` that `text` mentions. Matching is case-insensitive and ignores code and block quotes.
 */
export function findMentionedAgents(text: string, agents: string[]): string[] {
  const prose = text.replace(CODE_PATTERN, " ").replace(BLOCKQUOTE_PATTERN, "");
  const mentionedAgents = [...prose.matchAll(MENTION_PATTERN)].flatMap(([, handle = "", slash]) => {
    const candidateNames = slash
      ? []
      : [handle, handle.replace(/(?<![._-])[._-]+$/, "")].map((name) => name.toLowerCase());
    return candidateNames
      .flatMap((name) => agents.find((agent) => agent.toLowerCase() === name) ?? [])
      .slice(0, 1);
  });
  return [...new Set(mentionedAgents)];
}
