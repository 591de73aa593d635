/** Transfers git bundles through the NATS object store, encrypted with the run's key. */
import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Objm } from "@nats-io/obj";
import { DomainError } from "../../core/errors/domain-error.ts";
import { importGitBundle, writeGitBundle } from "../../git/bundle.ts";
import type { Git } from "../../git/git.ts";
import type { BrokerConnection } from "./broker.ts";
import { CIPHER_ALGORITHM, IV_BYTES } from "./encryption.ts";
import { BUNDLES_BUCKET, type BundleReference } from "./protocol.ts";

const MAX_ATTEMPT_COUNT = 5;

export interface BundleTransferContext {
  broker: BrokerConnection;
  key: Buffer;
  signal: AbortSignal;
}

async function withTemporaryFile<Result>(callback: (file: string) => Promise<Result>): Promise<Result> {
  await using directory = await mkdtempDisposable(join(tmpdir(), "missionctl-bundle-"));
  return await callback(join(directory.path, "bundle"));
}

/**
 * Tries `callback` up to `MAX_ATTEMPT_COUNT` times, since an error such as a full store is permanent. Waiting for a
 * reconnect does not count as an attempt.
 */
function withObjectStore<Result>(
  { broker, signal }: BundleTransferContext,
  callback: (store: Awaited<ReturnType<Objm["open"]>>) => Promise<Result>,
): Promise<Result> {
  let attemptCount = 0;
  return broker.retryUntilSuccess(signal, async () =>
    callback(await new Objm(broker.js).open(BUNDLES_BUCKET, false)).catch((error: Error) => {
      throw ++attemptCount < MAX_ATTEMPT_COUNT
        ? error
        : new DomainError(
            "failed",
            `Code could not be sent through NATS: ${error.message}. Check that JetStream has room.`,
          );
    }),
  );
}

/** Uploads a bundle of `requestedCommits`. Returns null if `haves` already contains all of them. */
export function sendCommits(
  context: BundleTransferContext,
  git: Git,
  requestedCommits: string[],
  haves: string[],
): Promise<BundleReference | null> {
  return withTemporaryFile(async (file) => {
    if (!(await writeGitBundle(git, file, requestedCommits, haves))) return null;
    return withObjectStore(context, async (store) => {
      const [name, iv] = [randomUUID(), randomBytes(IV_BYTES)];
      const cipher = createCipheriv(CIPHER_ALGORITHM, context.key, iv);
      await store.put(
        { name },
        Readable.toWeb(createReadStream(file).pipe(cipher)) as ReadableStream<Uint8Array>,
      );
      return { name, iv: iv.toString("base64"), tag: cipher.getAuthTag().toString("base64") };
    });
  });
}

export function receiveCommits(
  context: BundleTransferContext,
  git: Git,
  bundle: BundleReference | null,
): Promise<void> {
  if (!bundle) return Promise.resolve();
  return withTemporaryFile(async (file) => {
    await withObjectStore(context, async (store) => {
      const storedObject = await store.get(bundle.name);
      if (!storedObject) throw new Error("its bundle is gone");
      storedObject.error.catch(() => {});
      const decipher = createDecipheriv(
        CIPHER_ALGORITHM,
        context.key,
        Buffer.from(bundle.iv, "base64"),
      ).setAuthTag(Buffer.from(bundle.tag, "base64"));
      await pipeline(storedObject.data, decipher, createWriteStream(file), {
        signal: context.broker.createConnectionSignal(context.signal),
      });
      store.delete(bundle.name).catch(() => {});
    });
    await importGitBundle(git, file);
  });
}
