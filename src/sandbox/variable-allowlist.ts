/** Selects the server's environment variables that a sandboxed command inherits. */
import type { EnvironmentVariables } from "./environment.ts";

/** Builds a regular expression from variable names in which `*` matches any characters. */
function compileNames(names: string[], flags = ""): RegExp {
  const alternatives = names.map((name) => name.split("*").map(RegExp.escape).join(".*"));
  return new RegExp(`^(?:${alternatives.join("|")})$`, flags);
}

const SYSTEM_NAMES = [
  "HOME USER LOGNAME SHELL TERM COLORTERM TZ LANG LANGUAGE LC_* XDG_* CI NO_COLOR FORCE_COLOR EDITOR VISUAL PAGER",
  "DO_NOT_TRACK *_TELEMETRY_DISABLED *_TELEMETRY_OPTOUT MISSIONCTL_RUN_* WSL_DISTRO_NAME",
  // Search paths, installation directories and certificates.
  "*PATH *_HOME *_ROOT *_DIR *_PREFIX SSL_CERT_FILE *_CA_BUNDLE NIX_* LOCALE_ARCHIVE",
];
const TOOLCHAIN_NAMES = [
  "EMAIL GIT_AUTHOR_* GIT_COMMITTER_* GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM GIT_SSL_CAINFO GIT_LFS_*",
  "CC CXX FC AR LD *FLAGS CMAKE_* PKG_CONFIG_* CUDA_* OMP_* ASDF_* MISE_* *_MIRROR CYPRESS_CACHE_FOLDER",
  "NODE_* NPM_CONFIG_* NVM_* FNM_* PNPM_* YARN_* COREPACK_* BUN_* DENO_* PLAYWRIGHT_* PUPPETEER_* CHROME_BIN",
  "PYTHON* PIP_* UV_* POETRY_* PYENV_* PIPENV_* PDM_* CONDA_* VIRTUAL_ENV",
  "CARGO_* RUST* GOROOT GOBIN GOENV GOPROXY GOPRIVATE GOSUMDB GONOSUMDB GONOPROXY GOTOOLCHAIN GOCACHE GOMODCACHE CGO_*",
  "GOOS GOARCH GO111MODULE GOEXPERIMENT GOWORK GOINSECURE",
  "JAVA_* *_JAVA_OPTIONS MAVEN_OPTS MAVEN_ARGS GRADLE_OPTS SBT_OPTS DOTNET_* NUGET_PACKAGES",
  "RUBY* RBENV_* RAILS_ENV BUNDLE_GEMFILE BUNDLE_WITHOUT BUNDLE_MIRROR__* MIX_ENV PERL5LIB R_LIBS*",
];
const DEFAULT_NAME_PATTERN = compileNames(
  [...SYSTEM_NAMES, ...TOOLCHAIN_NAMES].flatMap((line) => line.split(" ")),
  "i",
);
/** Inherited even if the URL has a password, because no outside host is reachable otherwise. */
const PROXY_NAME_PATTERN = /^(https?|all|no)_proxy$/i;
const CREDENTIAL_NAME_PATTERN =
  /(?<!INTEGRITY_)KEY(?!RING)|TOKEN|SECRET|PASS|AUTH(?!OR_)|CREDENTIAL|COOKIE|CONNECTION_?STRING|_(PWD|PAT|OTP)$/i;
/** Matches a URL with a user name, or an assignment such as `-Drepo.password=`. */
const CREDENTIAL_VALUE_PATTERN = /:\/\/[^\s/]*@|(password|token|secret|api_?key)=/i;

/** A toolchain's prefix also covers its registry credentials, such as `NODE_AUTH_TOKEN`, so those are excluded. */
function isInheritedByDefault(name: string, value: string): boolean {
  if (PROXY_NAME_PATTERN.test(name)) return true;
  return (
    DEFAULT_NAME_PATTERN.test(name) &&
    !CREDENTIAL_NAME_PATTERN.test(name) &&
    !CREDENTIAL_VALUE_PATTERN.test(value)
  );
}

/** Returns the `variables` that are inherited by default or match `allowedNames`, in which `*` is a wildcard. */
export function selectAllowedVariables(
  variables: EnvironmentVariables,
  allowedNames: string[],
): EnvironmentVariables {
  const allowedPattern = compileNames(allowedNames);
  return Object.fromEntries(
    Object.entries(variables).filter(
      ([name, value]) => allowedPattern.test(name) || isInheritedByDefault(name, value),
    ),
  );
}

/** The shell defines these variables itself. */
const SHELL_NAME_PATTERN = /^(_|PWD|OLDPWD|SHLVL|TMPDIR)$/;

/**
 * Returns a hint that names the `serverVariables` that occur in `text` but are absent from `commandVariables`, or null
 * if there are none.
 */
export function formatWithheldVariablesHint(
  text: string,
  serverVariables: EnvironmentVariables,
  commandVariables: EnvironmentVariables,
): string | null {
  const words = new Set(text.match(/\w+/g));
  const names = Object.keys(serverVariables).filter(
    (name) => words.has(name) && !Object.hasOwn(commandVariables, name) && !SHELL_NAME_PATTERN.test(name),
  );
  if (names.length === 0) return null;
  return `The sandbox withholds ${names.join(", ")}. To pass a variable, add its name to the project's \`variables\`.`;
}
