export interface GitHubRepository {
  owner: string;
  repo: string;
}

export const GITHUB_PUBLIC_API_URL = "https://api.github.com";

const REPOSITORY_NAME_PATTERN = /^([\w.-]+)\/([\w.-]+?)(?:\.git)?$/;

/**
 * Parses `owner/name`, a web URL or a git remote. `host` is null for `owner/name`. Returns null if `text` matches none
 * of these forms.
 */
export function parseRepository(text: string): (GitHubRepository & { host: string | null }) | null {
  const normalized = text.trim().replace(/^([\w.-]+@[\w.-]+):\/?(?!\/)/, "ssh://$1/");
  const url = /^(https?|ssh|git):\/\//.test(normalized) ? URL.parse(normalized) : null;
  const [, owner, repo] =
    REPOSITORY_NAME_PATTERN.exec(url ? url.pathname.split("/").slice(1, 3).join("/") : normalized) ?? [];
  if (!owner || !repo || /^\.+$/.test(owner) || /^\.+$/.test(repo)) return null;
  return { owner, repo, host: url?.hostname ?? null };
}

/** Returns whether repositories on `host` are served by the API at the URL `api`. */
export function isHostServedByApi(api: string, host: string): boolean {
  const normalizeHost = (name: string) => name.toLowerCase().replace(/^(api|ssh|www)\./, "");
  return normalizeHost(new URL(api).hostname) === normalizeHost(host);
}
