import { createHmac, randomBytes } from "node:crypto";
import { z } from "zod";
import { type BrowserSession, browserSessionSchema } from "../../contract/operations/server.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { HOUR_MS } from "../../core/time/durations.ts";
import { writeFile } from "../files/disk.ts";
import type { Home } from "../files/home.ts";
import { readJsonLines } from "../files/json-lines.ts";
import { generateToken } from "./secrets.ts";

/**
 * `owner` is a digest derived from the owner token at sign-in, so that replacing the owner token signs out every
 * browser.
 */
const storedSessionSchema = browserSessionSchema.extend({ digest: z.string(), owner: z.string() });
type StoredSession = z.infer<typeof storedSessionSchema>;

const TOKEN_PREFIX = "mcb_";
const IDLE_EXPIRY_MS = 90 * 24 * HOUR_MS;

const toPublicSession = ({ digest: _, owner: __, ...browser }: StoredSession): BrowserSession => browser;

/** The signed-in browser sessions. Each session has its own token, of which only a digest is stored. */
export class BrowserSessions {
  private readonly file: string;
  private readonly ownerToken: string;
  private readonly now: () => Date;
  private sessions: StoredSession[];

  constructor(home: Home, ownerToken: string, now: () => Date) {
    this.file = home.resolvePath("secrets", "browsers.jsonl");
    this.ownerToken = ownerToken;
    this.now = now;
    this.sessions = readJsonLines(this.file, storedSessionSchema).filter(
      ({ owner }) => owner === this.computeDigest(""),
    );
  }

  /** Returns the unexpired sessions, most recently used first. */
  list(): BrowserSession[] {
    return this.listUnexpired()
      .map(toPublicSession)
      .sort((left, right) => right.usedAt.localeCompare(left.usedAt));
  }

  /** Creates a session and returns its token. The session is only in memory until `save()` is called. */
  add(name: string, host: string): string {
    const token = TOKEN_PREFIX + generateToken();
    const timestamp = this.now().toISOString();
    const digests = { digest: this.computeDigest(token), owner: this.computeDigest("") };
    this.sessions.push({
      id: randomBytes(4).toString("hex"),
      name,
      host,
      createdAt: timestamp,
      usedAt: timestamp,
      ...digests,
    });
    return token;
  }

  /** Returns the session for `token`, or null if the token is unknown, revoked or expired. */
  find(token: string): BrowserSession | null {
    if (!token.startsWith(TOKEN_PREFIX)) return null;
    const digest = this.computeDigest(token);
    const session = this.listUnexpired().find((browser) => browser.digest === digest);
    return session ? toPublicSession(session) : null;
  }

  /** Updates the session's `usedAt` at most once per hour. Returns whether `usedAt` was updated. */
  recordUse({ id, usedAt }: BrowserSession): boolean {
    const now = this.now();
    if (now.getTime() - Date.parse(usedAt) < HOUR_MS) return false;
    this.sessions = this.sessions.map((session) =>
      session.id === id ? { ...session, usedAt: now.toISOString() } : session,
    );
    return true;
  }

  revoke(id: string): BrowserSession {
    const session = this.listUnexpired().find((browser) => browser.id === id);
    if (!session)
      throw new DomainError(
        "not_found",
        `No browser ${id} is signed in. \`missionctl browser list\` shows them.`,
      );
    this.save(this.listUnexpired().filter((browser) => browser !== session));
    return toPublicSession(session);
  }

  save(browsers = this.listUnexpired()): void {
    writeFile(this.file, browsers.map((browser) => `${JSON.stringify(browser)}\n`).join(""));
    this.sessions = browsers;
  }

  private listUnexpired(): StoredSession[] {
    const cutoff = new Date(this.now().getTime() - IDLE_EXPIRY_MS).toISOString();
    return this.sessions.filter(({ usedAt }) => usedAt > cutoff);
  }

  private computeDigest(text: string): string {
    return createHmac("sha256", this.ownerToken).update(text).digest("hex");
  }
}
