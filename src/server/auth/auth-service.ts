import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import type { BrowserSession } from "../../contract/operations/server.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { describeUserAgent } from "../../core/text/browser-name.ts";
import { MINUTE_MS } from "../../core/time/durations.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import { BrowserSessions } from "../../storage/credentials/browser-sessions.ts";
import { NamedTokens } from "../../storage/credentials/named-tokens.ts";
import { ensureOwnerToken, generateToken, isSameToken } from "../../storage/credentials/secrets.ts";
import type { Store } from "../../storage/store.ts";
import { OWNER_PRINCIPAL, type Principal } from "./principal.ts";

const LAUNCH_CODE_TTL_MS = 10 * MINUTE_MS;

function parseBearerToken(authorization: string | undefined): string {
  return /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1] ?? "";
}

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  runs: ActiveRuns;
}

/** Issues credentials, and maps each to its principal. */
export class AuthService {
  readonly browsers: BrowserSessions;
  readonly namedTokens: NamedTokens;
  private readonly deps: Dependencies;
  private readonly token: string;
  /** Maps each one-time launch code to its expiry time in epoch milliseconds. */
  private readonly launchCodes = new Map<string, number>();
  /** Maps each open event stream to the id of its browser. */
  private readonly eventStreams = new Map<ServerResponse, string>();

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.token = ensureOwnerToken(deps.store.home);
    this.browsers = new BrowserSessions(deps.store.home, this.token, () => deps.runtime.now());
    this.namedTokens = new NamedTokens(deps.store.home, () => deps.runtime.now());
  }

  /** Returns a URL with a new one-time code. The code is in the URL fragment, which browsers do not send to servers. */
  createLaunchUrl(): string {
    const now = Date.now();
    for (const [code, expiresAt] of this.launchCodes) if (expiresAt < now) this.launchCodes.delete(code);
    const code = generateToken();
    this.launchCodes.set(code, now + LAUNCH_CODE_TTL_MS);
    return `${this.deps.runtime.url}/#code=${code}`;
  }

  /**
   * Exchanges a launch `code` for a browser token, so that the owner token never reaches a browser. A browser that is
   * already signed in keeps its token.
   */
  exchangeCode(code: string, headers: IncomingHttpHeaders = {}): string {
    const expiresAt = this.launchCodes.get(code) ?? 0;
    this.launchCodes.delete(code);
    if (expiresAt < Date.now())
      throw new DomainError(
        "unauthorized",
        "This link was used already or has lapsed. Run `missionctl open` for a new one.",
      );
    if (this.findBrowser(headers)) return parseBearerToken(headers.authorization);
    const token = this.browsers.add(describeUserAgent(headers["user-agent"] ?? ""), headers.host ?? "");
    this.saveBrowsers();
    return token;
  }

  findBrowser({ authorization }: IncomingHttpHeaders = {}): BrowserSession | null {
    return this.browsers.find(parseBearerToken(authorization));
  }

  /** Registers a streaming `response`, so that `signOut()` destroys the response when its browser is signed out. */
  trackStream(response: ServerResponse): void {
    const browser = this.findBrowser(response.req.headers);
    if (!browser) return;
    this.eventStreams.set(response, browser.id);
    response.once("close", () => this.eventStreams.delete(response));
  }

  signOut(id: string): BrowserSession {
    const browser = this.browsers.revoke(id);
    // Invalidate all launch codes, because the revoked browser may have created a code to sign in again.
    this.launchCodes.clear();
    for (const [response, browserId] of this.eventStreams) if (browserId === id) response.destroy();
    this.deps.feed.invalidateQueries("browser.list");
    return browser;
  }

  /**
   * Returns the principal identified by the `authorization` header. Throws `unauthorized` if the token is missing or
   * invalid.
   */
  authenticate(authorization: string | undefined): Principal {
    const token = parseBearerToken(authorization);
    if (isSameToken(token, this.token)) return OWNER_PRINCIPAL;
    const browser = this.browsers.find(token);
    if (browser && this.browsers.recordUse(browser)) this.saveBrowsers();
    if (browser) return OWNER_PRINCIPAL;
    const driver = this.deps.runs.findDriverByToken(token);
    if (driver) return { kind: "run", driver };
    const namedToken = this.namedTokens.find(token);
    if (!namedToken) {
      throw new DomainError(
        "unauthorized",
        "The token is missing or no longer valid. Send `Authorization: Bearer` with the output of `missionctl token`, or of `missionctl token add NAME`.",
      );
    }
    this.deps.runtime.runSafely(
      () => this.namedTokens.recordUse(namedToken) && this.deps.feed.invalidateQueries("token.list"),
    );
    return { kind: "token", scopes: namedToken.scopes };
  }

  /** Logs write errors instead of throwing, so that a full disk does not lock the user out of the board. */
  private saveBrowsers(): void {
    this.deps.runtime.runSafely(() => this.browsers.save());
    this.deps.feed.invalidateQueries("browser.list");
  }
}
