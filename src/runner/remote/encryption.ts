/**
 * Encrypts each run's messages with a key shared only by the server and the worker, so that the data stored by the
 * broker is unreadable to others.
 */
import { createCipheriv, createDecipheriv, createECDH, hash, randomBytes } from "node:crypto";

export const CIPHER_ALGORITHM = "aes-256-gcm";
export const IV_BYTES = 12;
const AUTH_TAG_BYTES = 16;

export function createKeyExchange() {
  const ecdh = createECDH("prime256v1");
  return {
    publicKey: ecdh.generateKeys("base64"),
    deriveKey: (peerPublicKey: string) =>
      hash("sha256", ecdh.computeSecret(peerPublicKey, "base64"), "buffer"),
  };
}

/** Authenticates `subject` as associated data, which prevents replaying a message in the opposite direction. */
export function encryptMessage(key: Buffer, subject: string, plaintext: Uint8Array): Buffer {
  const iv = randomBytes(IV_BYTES);
  const cipher = createCipheriv(CIPHER_ALGORITHM, key, iv).setAAD(Buffer.from(subject));
  return Buffer.concat([iv, cipher.update(plaintext), cipher.final(), cipher.getAuthTag()]);
}

/** Returns null if `ciphertext` was not encrypted with `key` for `subject`. */
export function decryptMessage(key: Buffer, subject: string, ciphertext: Uint8Array): Buffer | null {
  try {
    const decipher = createDecipheriv(CIPHER_ALGORITHM, key, ciphertext.subarray(0, IV_BYTES), {
      authTagLength: AUTH_TAG_BYTES,
    });
    decipher.setAAD(Buffer.from(subject)).setAuthTag(ciphertext.subarray(-AUTH_TAG_BYTES));
    return Buffer.concat([decipher.update(ciphertext.subarray(IV_BYTES, -AUTH_TAG_BYTES)), decipher.final()]);
  } catch {
    return null;
  }
}
