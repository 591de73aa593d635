/**
 * Ensures one server per home, using SQLite's exclusive lock on an empty file. The OS releases the lock when the
 * process exits, so the lock is never stale.
 */
import { existsSync, readFileSync, rmSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { writeFile } from "./disk.ts";
import type { Home } from "./home.ts";

export interface ServerAddress {
  url: string;
  pid: number;
}

const SQLITE_BUSY = 5;

function tryAcquireLock(home: Home, statement: string, timeoutMs: number): DatabaseSync | null {
  const database = new DatabaseSync(home.resolvePath("server.lock"), { timeout: timeoutMs });
  try {
    database.exec(statement);
    return database;
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return null;
    throw error;
  }
}

/** Acquires the home's lock. Returns null if another server holds the lock. */
export function lockHome(home: Home) {
  // The 200 ms timeout is longer than the brief lock that `isHomeLocked` takes in a client.
  const database = tryAcquireLock(home, "PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE", 200);
  if (!database) return null;
  const removeAddressFile = () => rmSync(home.resolvePath("server.json"), { force: true });
  removeAddressFile();
  return {
    publishAddress: (address: ServerAddress) =>
      writeFile(home.resolvePath("server.json"), JSON.stringify(address)),
    release() {
      removeAddressFile();
      database.close();
    },
  };
}

export function isHomeLocked(home: Home): boolean {
  if (!existsSync(home.resolvePath("server.lock"))) return false;
  const database = tryAcquireLock(home, "PRAGMA user_version", 0);
  database?.close();
  return database === null;
}

/**
 * Returns the address of the home's running server, or null. An address left by a terminated server is never returned.
 */
export function findRunningServer(home: Home): ServerAddress | null {
  const file = home.resolvePath("server.json");
  return isHomeLocked(home) && existsSync(file)
    ? (JSON.parse(readFileSync(file, "utf8")) as ServerAddress)
    : null;
}
