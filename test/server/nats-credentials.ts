/**
 * Generates a NATS server config in operator mode and a credentials file for its single user, equivalent to the output
 * of `nsc`.
 */
import { nkeys } from "@nats-io/transport-node";

const encodeJwtSegment = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");

function createJwt(subject, issuer, nats: object): string {
  const claims = {
    iat: 1,
    iss: issuer.getPublicKey(),
    sub: subject.getPublicKey(),
    nats: { version: 2, ...nats },
  };
  const signingInput = `${encodeJwtSegment({ typ: "JWT", alg: "ed25519-nkey" })}.${encodeJwtSegment(claims)}`;
  return `${signingInput}.${Buffer.from(issuer.sign(Buffer.from(signingInput))).toString("base64url")}`;
}

export function createOperatorModeConfig(): { config: string; credentials: string } {
  const [operator, user] = [nkeys.createOperator(), nkeys.createUser()];
  const [system, account] = [nkeys.createAccount(), nkeys.createAccount()];
  const traffic = { subs: -1, data: -1, payload: -1 };
  const limits = { ...traffic, conn: -1, mem_storage: -1, disk_storage: -1, streams: -1, consumer: -1 };
  const formatPemBlock = (name: string, text: string) =>
    `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;
  return {
    config: `
      jetstream {}
      operator: ${createJwt(operator, operator, { type: "operator" })}
      system_account: ${system.getPublicKey()}
      resolver: MEMORY
      resolver_preload {
        ${system.getPublicKey()}: ${createJwt(system, operator, { type: "account" })}
        ${account.getPublicKey()}: ${createJwt(account, operator, { type: "account", limits })}
      }`,
    credentials:
      formatPemBlock("NATS USER JWT", createJwt(user, account, { type: "user", ...traffic })) +
      formatPemBlock("USER NKEY SEED", Buffer.from(user.getSeed()).toString()),
  };
}
