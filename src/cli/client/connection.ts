/** Finds the home's server, and starts it in the background if it is not running. */

import { spawn } from "node:child_process";
import { closeSync, fstatSync, openSync, readFileSync, statfsSync } from "node:fs";
import { request } from "node:http";

import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type ApiClient,
  createClient,
  type FetchRequest,
  type FetchResponse,
} from "../../contract/client.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { TaskSource } from "../../core/task/vocabulary.ts";
import { ensureOwnerToken } from "../../storage/credentials/secrets.ts";
import type { Home } from "../../storage/files/home.ts";
import { findRunningServer, isHomeLocked, type ServerAddress } from "../../storage/files/lock.ts";
import { getOperationRoutes } from "./operation-descriptors.ts";
import { getBundledCommand } from "./package.ts";

const SERVER_START_TIMEOUT_MS = 120_000;

/** Uses `node:http`, since `fetch` is slow to load and times out after five minutes, which `task wait` may exceed. */
function sendHttpRequest(url: string, { body, ...options }: FetchRequest): Promise<FetchResponse> {
  return new Promise((resolve, reject) => {
    const clientRequest = request(url, { ...options, agent: false }, (response) =>
      resolve({
        ok: response.statusCode === 200,
        json: async () => JSON.parse(await text(response)),
        get body() {
          return Readable.toWeb(response) as FetchResponse["body"];
        },
      }),
    );
    clientRequest.on("error", (error) =>
      reject(new Error(`The server stopped answering (${error.message}). Run the command again.`)),
    );
    if (body) clientRequest.setHeader("content-length", Buffer.byteLength(body));
    clientRequest.end(body);
  });
}

export function createCliClient(
  home: Home,
  { url }: Pick<ServerAddress, "url">,
  source: TaskSource = "cli",
  token = ensureOwnerToken(home),
): ApiClient {
  return createClient({
    url,
    routes: getOperationRoutes(),
    source,
    getToken: () => token,
    fetch: sendHttpRequest,
  });
}

/**
 * Returns the address of the home's server, waiting for it if it is starting. Returns null if no server is running or
 * starting.
 */
export async function findServer(home: Home): Promise<ServerAddress | null> {
  const deadline = Date.now() + SERVER_START_TIMEOUT_MS;
  while (Date.now() < deadline) {
    const address = findRunningServer(home);
    if (address || !isHomeLocked(home)) return address;
    await sleep(10);
  }
  throw new DomainError("timeout", `A server holds ${home.root} but does not answer. See server.log there.`);
}

async function startBackgroundServer(home: Home): Promise<ServerAddress> {
  const logFile = home.ensureLayout().resolvePath("server.log");
  const logDescriptor = openSync(logFile, "a", 0o600);
  const logOffset = fstatSync(logDescriptor).size;
  const [program = "", ...args] = [...getBundledCommand("cli"), "serve", "--background", "--home", home.root];
  const child = spawn(program, args, {
    cwd: home.root,
    detached: true,
    stdio: ["ignore", logDescriptor, logDescriptor],
  });
  child.unref();
  closeSync(logDescriptor);
  for (let hasExited = false; !hasExited; await sleep(10)) {
    hasExited = child.exitCode !== null || child.signalCode !== null;
    const address = await findServer(home);
    if (!address) continue;
    // Another command's server acquired the lock. `child` may still be loading, and would acquire the lock once that
    // server stops.
    if (address.pid !== child.pid) child.kill();
    return address;
  }
  // On a full disk, the server cannot log the cause of its failure.
  const { bavail, bsize } = statfsSync(home.root);
  if (bavail * bsize < 100_000)
    throw new DomainError(
      "disk_full",
      `The disk that holds ${home.root} is full. Free some space and try again.`,
    );
  throw new DomainError(
    "failed",
    `The server did not start. ${readFileSync(logFile).subarray(logOffset).toString().trim()}`,
  );
}

/**
 * Returns a client, starting the server if needed. If MISSIONCTL_TOKEN is set, the client has only that token's scopes.
 */
export async function connectToServer(home: Home, source: TaskSource = "cli"): Promise<ApiClient> {
  let address = await findServer(home);
  if (!address) {
    address = await startBackgroundServer(home);
    console.error(`Started the server in the background at ${address.url}. \`missionctl stop\` ends it.`);
  }
  return createCliClient(home, address, source, process.env.MISSIONCTL_TOKEN || undefined);
}
