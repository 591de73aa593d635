const SECRET_MASK = "••••••";

/** Shorter secrets are not masked, because they would match ordinary words and numbers. */
export const MIN_SECRET_LENGTH = 4;

/**
 * Returns the forms in which `secret` can appear: verbatim, JSON-escaped, line by line, and as a header token without
 * its scheme.
 */
export function listSecretVariants(secret: string): string[] {
  const trimmedSecret = secret.trim();
  const token = trimmedSecret.replace(/^(Bearer|Basic|Token) +(?=\S{8,}$)/i, "");
  return [
    ...new Set([
      trimmedSecret,
      token,
      JSON.stringify(trimmedSecret).slice(1, -1),
      ...(trimmedSecret.match(/\S.{6,}\S/g) ?? []),
    ]),
  ];
}

/** Masks secrets in the recorded output of a run. */
export class SecretMasker {
  private secrets: string[] = [];

  constructor(secrets: string[] = []) {
    this.add(secrets);
  }

  add(secrets: string[]): void {
    this.secrets = [...new Set([...this.secrets, ...secrets.flatMap(listSecretVariants)])]
      .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
      .sort((left, right) => right.length - left.length);
  }

  maskText(text: string): string {
    return this.secrets.reduce((masked, secret) => masked.replaceAll(secret, SECRET_MASK), text);
  }

  /**
   * Masks every string in the JSON-serialisable `value`, except the discriminator and identifier fields that the server
   * generates.
   */
  maskData<Value>(value: Value): Value {
    if (this.secrets.length === 0) return value;
    const maskProperty = (key: string, item: unknown) =>
      typeof item === "string" && !["type", "kind", "status", "run", "commit"].includes(key)
        ? this.maskText(item)
        : item;
    return JSON.parse(JSON.stringify(value, maskProperty)) as Value;
  }

  /**
   * Returns the length of the longest suffix of `text` that is a prefix of a secret. A stream must buffer that suffix.
   */
  getPartialMatchLength(text: string): number {
    const lengths = this.secrets.map((secret) => {
      let length = Math.min(secret.length - 1, text.length);
      while (length > 0 && !text.endsWith(secret.slice(0, length))) length--;
      return length;
    });
    return Math.max(0, ...lengths);
  }
}

/** Captures the user name with the password, because the password alone is often an ordinary word. */
const URL_CREDENTIALS_PATTERN = /^[\w+.-]+:\/\/([^\s:/@]*:[^\s/@]{4,}@)/;

/**
 * Returns the values of `variables` whose names indicate a secret, such as an API key, and the credentials in URL
 * values.
 */
export function findLikelySecrets(variables: Record<string, string>): string[] {
  const isSecretName = (name: string) => /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)(_|$)/i.test(name);
  return Object.entries(variables).flatMap(([name, value]) =>
    isSecretName(name) && /^[^/~].{7}/s.test(value)
      ? value
      : (URL_CREDENTIALS_PATTERN.exec(value)?.[1] ?? []),
  );
}
