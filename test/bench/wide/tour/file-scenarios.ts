/** Scenarios for operations that transfer a file or an entire document. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createPng } from "../../../support/sample-files.ts";
import type { BenchmarkEnvironment } from "../benchmark-environment.ts";
import type { TimedCall } from "../transports.ts";

export async function runAttachmentScenario(call: TimedCall, { takeTaskId }: BenchmarkEnvironment) {
  const [id, name] = [takeTaskId("backlog"), "screen.png"];
  await call("task.attach", {
    id,
    attachments: [{ name, data: createPng(8, 8, 200_000).toString("base64") }],
  });
  await call("task.attachment", { id, name });
  await call("task.detach", { id, name });
}

export async function runImportScenario(call: TimedCall, { createUniqueName }: BenchmarkEnvironment) {
  const rows = Array.from({ length: 10 }, () => `Check ${createUniqueName()},Imported\n`);
  const data = Buffer.from(`Title,Description\n${rows.join("")}`).toString("base64");
  await call("import", { upload: { name: "tasks.csv", data }, project: "api" });
}

/** Edits the mission log and the dossier on disk at the same time, to create a conflict for `mission.resolve`. */
export async function runDossierScenario(call: TimedCall, { board, createUniqueName }: BenchmarkEnvironment) {
  const name = createUniqueName();
  await board.call("mission.add", { name, prompt: `The aim of ${name}`, project: "api" });
  const { text } = await board.call("mission.dossier", { name });
  await call("mission.revise", { name, text: `${text}\n## Out of scope\n\nPrinted cards.\n` });
  const buildEditedFile = (file: string, word: string) => ({
    [file]: readFileSync(join(board.home, file), "utf8").replaceAll(
      `aim of ${name}\n`,
      `${word} of ${name}\n`,
    ),
  });
  await board.call("mission.page", { page: "log" });
  board.writeHomeFiles({
    ...buildEditedFile("missions/LOG.md", "goal"),
    ...buildEditedFile(`missions/${name}/mission.md`, "end"),
  });
  await call("mission.resolve", { name, keep: "dossier" });
}
