import { LLMock } from "@copilotkit/aimock";
import { expect, getButton, getConfirmDialog, getToasts, selectPickerOption, test } from "./fixtures.ts";

test("settings, a project's defaults and an environment are saved as they are made", async ({
  page,
  open,
}) => {
  const board = await open();
  await page.getByRole("link", { name: "Settings" }).click();
  const runLimitInput = page.getByLabel("Runs at once");
  await runLimitInput.fill("many");
  await runLimitInput.press("Enter");
  await expect(getToasts(page)).toContainText("limits.running");
  await runLimitInput.fill("3");
  await runLimitInput.press("Enter");
  await expect.poll(() => board.call("config.show", {})).toMatchObject({ "limits.running": 3 });

  await selectPickerOption(page, "Default permission", /^Balanced/);
  await expect(getButton(page, "Default permission: Balanced")).toBeVisible();
  expect((await board.call("task.add", { prompt: "Mine" })).permission).toBe("balanced");
  expect((await board.call("task.add", { prompt: "A part", parent: "T-1" })).permission).toBe("ask");
  board.machine.env.MISSIONCTL_TOKEN = (await board.call("token.add", { name: "editor" })).token;
  expect(JSON.parse((await board.runCli("task", "add", "Theirs", "--json")).stdout).permission).toBe("ask");

  const submitFields = async (fields: Record<string, string>) => {
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
    await page.keyboard.press("Enter");
  };
  await page.getByRole("link", { name: "Environments" }).click();
  await submitFields({ "New environment": "staging.eu" });
  await submitFields({ "Variable name": "REGION", "Variable value": "eu" });
  await submitFields({ "Secret name": "TOKEN", "Secret value": "made-up-secret" });
  await page.getByLabel("Set-up command").fill("npm ci");
  await submitFields({ "File to copy": ".env.local" });
  await expect
    .poll(async () => (await board.call("environment.list", {})).items)
    .toMatchObject([
      { variables: { REGION: "eu" }, secrets: ["TOKEN"], setup: "npm ci", copy: [".env.local"] },
    ]);
  await page.reload();
  await expect(page.getByRole("region", { name: "Secrets" })).toContainText("TOKEN");
  expect(await page.content()).not.toContain("made-up-secret");

  await page.getByRole("link", { name: "Projects" }).click();
  await page.getByRole("link", { name: /^shop/ }).click();
  await page.getByLabel("Context").fill("We use tabs.");
  await selectPickerOption(page, "Environment", "staging.eu");
  await submitFields({ "New writable path": board.repository });
  await submitFields({ "New variable name": "NPM_TOKEN" });
  await expect
    .poll(async () => (await board.call("project.list", {})).items)
    .toMatchObject([
      {
        context: "We use tabs.",
        environment: "staging.eu",
        writable: [board.repository],
        variables: ["NPM_TOKEN"],
      },
    ]);
});

test("agents are added, capped and removed", async ({ page, open }) => {
  // Without npm on `PATH`, the installation fails before contacting a registry.
  await open({ without: ["npm"] });
  await page.getByRole("link", { name: "Agents" }).click();
  const claude = page.getByRole("listitem", { name: "Claude Code" });
  await expect(claude).toContainText("Not installed");
  await getButton(claude, "Install").click();
  await expect(getToasts(page)).toContainText("npm");

  await getButton(page, "Add agent").click();
  await page.getByLabel("Name").fill("quitter");
  await page.getByLabel("Command", { exact: true }).fill(`sh -c 'echo "Out of order" >&2'`);
  await getButton(page, "Add").click();

  await getButton(page, "Configure quitter").click();
  await selectPickerOption(page, "Ceiling", /^Balanced/);
  await getButton(page, "Test").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Out of order");
  await getButton(page, "Save").click();
  const row = page.getByRole("listitem", { name: "quitter" });
  await expect(row).toContainText("Ceiling: Balanced");

  await getButton(page, "Configure quitter").click();
  await getButton(page, "Remove").click();
  await getButton(getConfirmDialog(page, "Remove quitter?"), "Remove").click();
  await expect(page.getByRole("listitem", { name: "Claude Code" })).toBeVisible();
  await expect(row).toHaveCount(0);
});

test("the built-in agent is set up and tested against a local model", async ({ page, open }) => {
  const model = new LLMock({ port: 0, host: "127.0.0.1" }).onMessage(/./, { content: "OK" });
  await model.start();
  try {
    await open();
    await page.getByRole("link", { name: "Agents" }).click();
    await getButton(page, "Set up").click();
    await expect(getButton(page, "Test")).toBeDisabled();
    await selectPickerOption(page, "Provider", /^OpenAI-compatible/);
    await page.getByLabel("URL").fill(`${model.url}/v1`);
    await page.getByLabel("Model").fill("small");
    await getButton(page, "Test").click();
    await expect(page.getByRole("dialog").getByRole("status")).toBeVisible();
    expect(model.getLastRequest()?.body).toMatchObject({ model: "small" });
    await getButton(page, "Save").click();
    await expect(page.getByRole("listitem", { name: "Built-in agent" })).toContainText("Ready");
  } finally {
    await model.stop();
  }
});
