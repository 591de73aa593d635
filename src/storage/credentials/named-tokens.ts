import { hash } from "node:crypto";
import { z } from "zod";
import { type NamedToken, namedTokenSchema } from "../../contract/operations/token.ts";
import { TOKEN_SCOPES, type TokenScope } from "../../contract/scopes.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { HOUR_MS } from "../../core/time/durations.ts";
import { writeFile } from "../files/disk.ts";
import type { Home } from "../files/home.ts";
import { readJsonLines } from "../files/json-lines.ts";
import { generateToken } from "./secrets.ts";

const storedTokenSchema = namedTokenSchema.extend({ sha256: z.string() });
type StoredToken = z.infer<typeof storedTokenSchema>;

/** Lets users and secret scanners identify the type of a token. */
const TOKEN_PREFIX = "mct_";

const omitHash = ({ sha256: _, ...token }: StoredToken): NamedToken => token;

/** Stores named tokens as hashes. The file is read on every use, so that deleting a line also revokes its token. */
export class NamedTokens {
  private readonly file: string;
  private readonly now: () => Date;

  constructor(home: Home, now: () => Date) {
    this.file = home.resolvePath("secrets", "tokens.jsonl");
    this.now = now;
  }

  list(): NamedToken[] {
    return this.readTokens().map(omitHash);
  }

  add(name: string, scopes: TokenScope[], days?: number): NamedToken & { token: string } {
    const existingTokens = this.readTokens();
    if (existingTokens.some((existingToken) => existingToken.name.toLowerCase() === name.toLowerCase()))
      throw new DomainError(
        "refused",
        `There is a token named ${name} already. Revoke it, or choose another name.`,
      );
    const token = TOKEN_PREFIX + generateToken();
    const now = this.now();
    const newToken: NamedToken = {
      name,
      // Always grant `read`, because every operation that modifies a task also returns the task.
      scopes: TOKEN_SCOPES.filter((scope) => scope === "read" || scopes.includes(scope)),
      createdAt: now.toISOString(),
      expiresAt: days ? new Date(now.getTime() + days * 24 * HOUR_MS).toISOString() : null,
      usedAt: null,
    };
    this.writeTokens([...existingTokens, { ...newToken, sha256: hash("sha256", token) }]);
    return { ...newToken, token };
  }

  revoke(name: string): void {
    const tokens = this.readTokens();
    const remainingTokens = tokens.filter((token) => token.name !== name);
    if (remainingTokens.length === tokens.length)
      throw new DomainError(
        "not_found",
        `There is no token named ${name}. \`missionctl token list\` shows them.`,
      );
    this.writeTokens(remainingTokens);
  }

  /** Returns the token's metadata, or null if `presentedToken` is unknown, revoked or expired. */
  find(presentedToken: string): NamedToken | null {
    if (!presentedToken.startsWith(TOKEN_PREFIX)) return null;
    const sha256 = hash("sha256", presentedToken);
    const storedToken = this.readTokens().find((token) => token.sha256 === sha256);
    return storedToken && !(storedToken.expiresAt && storedToken.expiresAt <= this.now().toISOString())
      ? omitHash(storedToken)
      : null;
  }

  /** Updates the token's `usedAt` at most once per hour. Returns whether the file was written. */
  recordUse({ name, usedAt }: NamedToken): boolean {
    const now = this.now();
    if (usedAt && now.getTime() - Date.parse(usedAt) < HOUR_MS) return false;
    this.writeTokens(
      this.readTokens().map((token) =>
        token.name === name ? { ...token, usedAt: now.toISOString() } : token,
      ),
    );
    return true;
  }

  private readTokens(): StoredToken[] {
    return readJsonLines(this.file, storedTokenSchema);
  }

  private writeTokens(tokens: StoredToken[]): void {
    writeFile(this.file, tokens.map((token) => `${JSON.stringify(token)}\n`).join(""));
  }
}
