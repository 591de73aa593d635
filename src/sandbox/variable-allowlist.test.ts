import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatWithheldVariablesHint, selectAllowedVariables } from "./variable-allowlist.ts";

test.each([
  ["PATH", "/usr/bin"],
  ["LC_ALL", "C"],
  ["GOOS", "linux"],
  ["UV_KEYRING_PROVIDER", "subprocess"],
  ["JAVA_HOME", "/opt/jdk"],
  ["LD_LIBRARY_PATH", "/opt/lib"],
  ["NODE_EXTRA_CA_CERTS", "/etc/company.pem"],
  ["npm_config_registry", "https://registry.example.com/@scope/"],
  ["GIT_AUTHOR_EMAIL", "test@example.com"],
  ["https_proxy", "http://user:password@proxy.example.com"],
])("%s=%s is inherited by default", (name, value) => {
  expect(selectAllowedVariables({ [name]: value }, [])).toEqual({ [name]: value });
});

test.each([
  ["GITHUB_TOKEN", "canary"],
  ["GH_PAT", "canary"],
  ["GRADLE_OPTS", "-Dorg.gradle.project.repoPassword=canary"],
  ["DOTNET_ConnectionStrings__Default", "canary"],
  ["DATABASE_URL", "postgres://localhost/shop"],
  ["ANTHROPIC_API_KEY", "canary"],
  ["GOOGLE_APPLICATION_CREDENTIALS", "/keys/cloud.json"],
  ["NODE_AUTH_TOKEN", "canary"],
  ["npm_config__auth", "canary"],
  ["CARGO_REGISTRIES_COMPANY_TOKEN", "canary"],
  ["POETRY_HTTP_BASIC_COMPANY_PASSWORD", "canary"],
  ["BUNDLE_GEMS__EXAMPLE__COM", "user:canary"],
  ["PIP_INDEX_URL", "https://canary@pypi.example.com/simple"],
  ["GIT_CONFIG_VALUE_0", "Authorization: Bearer canary"],
])("%s=%s is inherited only if it is listed", (name, value) => {
  expect(selectAllowedVariables({ [name]: value }, [])).toEqual({});
  expect(selectAllowedVariables({ [name]: value }, [name])).toEqual({ [name]: value });
});

test("a listed name matches a whole variable name, and only * is special", () => {
  const variables = { DB: "1", DB_URL: "2", MY_DB_URL: "3", db_url: "4" };
  expect(selectAllowedVariables(variables, ["DB"])).toEqual({ DB: "1" });
  expect(selectAllowedVariables(variables, ["DB_*"])).toEqual({ DB_URL: "2" });
  expect(selectAllowedVariables(variables, ["*"])).toEqual(variables);
  fc.assert(
    fc.property(fc.array(fc.string({ unit: fc.constantFrom(..."TOKEN.+?|()[]^$\\") })), (names) => {
      expect("TOKEN" in selectAllowedVariables({ TOKEN: "canary" }, names)).toBe(names.includes("TOKEN"));
    }),
  );
});

test("the hint names only the withheld variables that the text mentions", () => {
  const serverVariables = { NPM_TOKEN: "canary", GH_TOKEN: "canary", PATH: "/bin", OLDPWD: "/" };
  const formatHint = (text: string) => formatWithheldVariablesHint(text, serverVariables, { PATH: "/bin" });
  expect(formatHint("$NPM_TOKEN is unset in PATH")).toMatch(/^The sandbox withholds NPM_TOKEN\. /);
  expect(formatHint("cd $OLDPWD; echo $MY_GH_TOKEN")).toBeNull();
});
