import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { resolveModelAccess } from "./model-access.ts";

function resolveForSettings(file: string, text: string) {
  using directory = mkdtempDisposableSync(join(tmpdir(), "missionctl-test-"));
  writeFileSync(join(directory.path, file), text);
  return resolveModelAccess([{ path: directory.path, settings: [file] }]);
}

test.each([
  ["config.toml", '[model_providers.company]\nenv_key = "COMPANY_KEY"'],
  ["config.toml", "env_key='COMPANY_KEY'"],
  ["settings.json", '{"envKey": "COMPANY_KEY"}'],
  ["settings.json", '{"apiKey": "$COMPANY_KEY"}'],
  ["opencode.json", '{"apiKey": "{env:COMPANY_KEY}"}'],
])("%s with %s refers to a variable", (file, text) => {
  expect(resolveForSettings(file, text).variableNames).toContain("COMPANY_KEY");
});

test.each([
  ["config.toml", 'exclude = ["GITHUB_TOKEN"]'],
  ["settings.json", '{"deny": ["Bash(echo $GITHUB_TOKEN)"]}'],
])("%s with %s does not refer to a variable", (file, text) => {
  expect(resolveForSettings(file, text).variableNames).not.toContain("GITHUB_TOKEN");
});

test("settings that name Bedrock require the AWS credentials and variables", () => {
  const access = resolveForSettings("settings.json", '{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}');
  expect(access.credentialPaths).toContain(join(homedir(), ".aws"));
  expect(access.variableNames).toContain("AWS_*");
});
