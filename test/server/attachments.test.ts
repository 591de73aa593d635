import { expect, test } from "vitest";
import { createPdf, createPng } from "../support/sample-files.ts";
import { startTestServer } from "../support/vitest-fixtures.ts";

const buildUpload = (name, bytes) => ({ name, data: Buffer.from(bytes).toString("base64") });

test("attachments are judged by content, kept, and sent to the agent once", async () => {
  const board = await startTestServer({ script: [{ echo: "attachments" }, { echo: "prompt" }] });
  const task = await board.runTask({
    attachments: [
      buildUpload("../my shot.txt", createPng()),
      buildUpload("spec.png", createPdf(2, "Blue buttons")),
    ],
  });
  expect(task.attachments).toMatchObject([
    { name: "my-shot.txt", mediaType: "image/png" },
    { name: "spec.png", mediaType: "application/pdf", pages: 2 },
  ]);
  expect(task.summary).toMatch(/^Attachments: image\/png, text.*The text of @spec.png:\n\nBlue buttons/s);
  expect((await board.call("task.attachment", { id: "T-1", name: "my-shot.txt" })).data).toBe(
    createPng().toString("base64"),
  );

  await board.call("task.say", {
    id: "T-1",
    text: "And this",
    attachments: [buildUpload("spec.png", createPng())],
  });
  expect((await board.waitForTask("T-1", "review")).summary).toBe(
    "Attachments: image/pngThe person attached @spec-2.png.\n\nAnd this",
  );
});

test("each refusal names its limit, and leaves the task as it was", async () => {
  const board = await startTestServer();
  await board.call("task.add", {
    prompt: "Look",
    attachments: [buildUpload("a.pdf", createPdf(60)), buildUpload("edge.png", createPng(8000, 1))],
  });
  const attachFiles = (...attachments) => board.call("task.attach", { id: "T-1", attachments });
  await expect(attachFiles(buildUpload("notes.png", "Just words"))).rejects.toThrow(
    "is a text file. Put it in the project",
  );
  await expect(attachFiles(buildUpload("logo.svg", '<svg width="1" height="1"></svg>'))).rejects.toThrow(
    "is a text file",
  );
  await expect(attachFiles(buildUpload("a.zip", "PK\x03\x04\0\0"))).rejects.toThrow("JPEG, PNG, GIF or WebP");
  await expect(attachFiles(buildUpload("big.png", createPng(1, 1, 5_000_000)))).rejects.toThrow(
    "may be 5 MB",
  );
  await expect(attachFiles(buildUpload("wide.png", createPng(8001, 1)))).rejects.toThrow("8000 x 8000");
  await expect(attachFiles(buildUpload("b.pdf", createPdf(41)))).rejects.toThrow("100 pages in all");
  await expect(
    attachFiles(buildUpload("huge.pdf", Buffer.concat([createPdf(), Buffer.alloc(32_000_000)]))),
  ).rejects.toThrow("32 MB");
  await expect(attachFiles(buildUpload("torn.pdf", "%PDF-1.4\n"))).rejects.toThrow("cannot be read as a PDF");
  await expect(attachFiles(...Array(4).fill(buildUpload("more.png", createPng())))).rejects.toThrow(
    "5 attachments",
  );
  expect((await board.call("task.show", { id: "T-1" })).attachments).toHaveLength(2);
  await board.call("task.detach", { id: "T-1", name: "a.pdf" });
  expect(
    (await attachFiles(buildUpload("b.pdf", createPdf(41)))).attachments.map(({ name }) => name),
  ).toEqual(["edge.png", "b.pdf"]);
});
