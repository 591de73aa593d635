import { z } from "zod";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { GitHubClient, GitHubOptions } from "../../integrations/github/client.ts";
import { GITHUB_PUBLIC_API_URL } from "../../integrations/github/repository.ts";
import { validateApiUrl } from "../../integrations/http.ts";
import { ConnectionFile } from "../../storage/credentials/connection-file.ts";
import type { Store } from "../../storage/store.ts";

const storedAccountSchema = z.object({ api: z.url(), token: z.string(), login: z.string().nullable() });

const trimTrailingSlashes = (url: string) => url.replace(/\/+$/, "");

interface Dependencies {
  runtime: Runtime;
  store: Store;
}

/**
 * Provides the GitHub API URL and token. Both come from the same source, so that a token is sent only to the URL that
 * it was configured for.
 */
export class GitHubAccount {
  private readonly deps: Dependencies;
  private readonly file;

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.file = new ConnectionFile(deps.store.home, "github", storedAccountSchema);
  }

  getCredentials() {
    const stored = this.file.read();
    if (stored) return { ...stored, from: "secrets" as const };
    const { GH_TOKEN, GITHUB_TOKEN, GITHUB_API_URL } = process.env;
    const token = (GH_TOKEN || GITHUB_TOKEN)?.trim() || null;
    const api = trimTrailingSlashes(GITHUB_API_URL || GITHUB_PUBLIC_API_URL);
    return { api, token, login: null, from: token ? ("environment" as const) : null };
  }

  async createClient(options: Partial<GitHubOptions> = {}): Promise<GitHubClient> {
    const { createGitHub } = await import("../../integrations/github/client.ts");
    const { clock } = this.deps.runtime;
    return createGitHub({
      ...this.getCredentials(),
      now: () => clock.now(),
      sleep: (milliseconds) => new Promise((resolve) => clock.setTimer(milliseconds, resolve)),
      ...options,
    });
  }

  assertConnected(): void {
    if (this.getCredentials().token) return;
    throw new DomainError(
      "refused",
      "GitHub is not connected. Give a token in Settings, or with `missionctl github connect`.",
    );
  }

  /** Validates `token` with `GET /user` and stores it only if GitHub accepts it. */
  async connect(token: string, apiUrl = this.getCredentials().api): Promise<void> {
    const api = trimTrailingSlashes(apiUrl);
    validateApiUrl(api);
    const { data } = await (await this.createClient({ api, token })).request("GET /user");
    this.file.write({ api, token, login: data.login ?? null });
  }

  disconnect(): void {
    this.file.write(null);
  }
}
