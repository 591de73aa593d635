import { existsSync, readFileSync } from "node:fs";
import { listDirectory, removeFile, writeFile } from "../files/disk.ts";
import type { Home } from "../files/home.ts";

/** Loads `node:crypto` lazily, because every command reads the token but few generate or compare tokens. */
const loadCrypto = () => process.getBuiltinModule("node:crypto");

export function generateToken(): string {
  return loadCrypto().randomBytes(32).toString("base64url");
}

/** Compares tokens in constant time. Both are hashed first, so that timing does not reveal the token's length. */
export function isSameToken(presentedToken: string, expectedToken: string): boolean {
  const { hash, timingSafeEqual } = loadCrypto();
  return timingSafeEqual(hash("sha256", presentedToken, "buffer"), hash("sha256", expectedToken, "buffer"));
}

export function ensureOwnerToken(home: Home): string {
  const file = home.resolvePath("secrets", "token");
  const storedToken = existsSync(file) ? readFileSync(file, "utf8").trim() : "";
  if (storedToken) return storedToken;
  const token = generateToken();
  writeFile(file, `${token}\n`);
  return token;
}

/** The secrets of one environment or agent, stored as one file per secret. */
export class SecretStore {
  private readonly directory: string;

  constructor(home: Home, kind: "environments" | "agents", name: string) {
    this.directory = home.resolvePath("secrets", kind, name);
  }

  listNames(): string[] {
    return listDirectory(this.directory).filter((name) => !name.startsWith("."));
  }

  read(): Record<string, string> {
    return Object.fromEntries(
      this.listNames().map((name) => [name, readFileSync(`${this.directory}/${name}`, "utf8")]),
    );
  }

  set(name: string, value: string | null): void {
    const file = `${this.directory}/${name}`;
    if (value !== null) writeFile(file, value);
    else if (existsSync(file)) removeFile(file);
  }

  clear(): void {
    for (const name of this.listNames()) this.set(name, null);
  }
}
