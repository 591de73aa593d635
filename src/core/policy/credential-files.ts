const CREDENTIAL_FILE_PATTERN =
  /(^|\/)(\.env(\..*)?|\.envrc|\.dev\.vars|\.git-credentials|\.pypirc|\.npmrc|\.netrc|\.pgpass|id_(rsa|dsa|ecdsa|ed25519)|credentials(\.\w+)?|secrets?\.(json|ya?ml|toml)|.*\.(env|pem|key|p12|pfx|jks|tfvars|tfstate))$/i;

/** Returns whether `path` has the name of a key or password file. */
export function isCredentialFile(path: string): boolean {
  return CREDENTIAL_FILE_PATTERN.test(path);
}
