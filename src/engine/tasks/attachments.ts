import { readFileSync } from "node:fs";
import { imageMeta } from "image-meta";
import { countPdfPages } from "../../agents/pdf.ts";
import type { PromptFile } from "../../agents/prompt-blocks.ts";
import type { FileUpload } from "../../contract/schemas/input-schemas.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import type { Task } from "../../core/task/task.ts";
import type { Attachment } from "../../core/task/task-schemas.ts";
import { TASK_LIMITS } from "../../core/task/vocabulary.ts";
import { createAttachmentName } from "../../core/text/attachment-name.ts";
import { writeFile } from "../../storage/files/disk.ts";
import type { Home } from "../../storage/files/home.ts";

const IMAGE_MEDIA_TYPES: Record<string, string> = {
  jpg: "image/jpeg",
  png: "image/png",
  gif: "image/gif",
  webp: "image/webp",
};
const ACCEPTED_TYPES_HINT = "Attach a JPEG, PNG, GIF or WebP image, or a PDF.";

function formatMegabytes(bytes: number): string {
  return `${(Math.ceil(bytes / 100_000) / 10).toFixed(1)} MB`;
}

async function inspectPdf(name: string, bytes: Buffer): Promise<Omit<Attachment, "name">> {
  if (bytes.length > TASK_LIMITS.pdfBytes) {
    throw new DomainError(
      "too_large",
      `${name} is ${formatMegabytes(bytes.length)}; a task's PDFs may be 32 MB in all. Attach only the pages that matter.`,
    );
  }
  const pages = await countPdfPages(bytes).catch(() => {
    throw new DomainError(
      "invalid",
      `${name} cannot be read as a PDF. It may be damaged or locked with a password; export it again.`,
    );
  });
  return { mediaType: "application/pdf", bytes: bytes.length, pages };
}

function readImageMetadata(bytes: Buffer) {
  try {
    return imageMeta(bytes);
  } catch {
    return null;
  }
}

/** Detects the file type from `bytes`, ignoring the extension of `name`, and enforces the size limits. */
async function inspectAttachment(name: string, bytes: Buffer): Promise<Omit<Attachment, "name">> {
  if (bytes.length === 0) throw new DomainError("invalid", `${name} is empty. ${ACCEPTED_TYPES_HINT}`);
  if (bytes.subarray(0, 1024).toString("latin1").trimStart().startsWith("%PDF-"))
    return inspectPdf(name, bytes);
  const { type = "", width = 0, height = 0 } = readImageMetadata(bytes) ?? {};
  const mediaType = IMAGE_MEDIA_TYPES[type];
  if (!mediaType || !width || !height) {
    const isText = !bytes.subarray(0, 8000).includes(0);
    const hint =
      "is a text file. Put it in the project, where the agent can read it, and refer to it by its path.";
    throw new DomainError(
      "invalid",
      isText ? `${name} ${hint}` : `${name} is damaged, or of another kind. ${ACCEPTED_TYPES_HINT}`,
    );
  }
  if (bytes.length > TASK_LIMITS.imageBytes) {
    throw new DomainError(
      "too_large",
      `${name} is ${formatMegabytes(bytes.length)}; an image may be 5 MB. Compress or crop it.`,
    );
  }
  if (Math.max(width, height) > TASK_LIMITS.imageSide) {
    throw new DomainError(
      "too_large",
      `${name} is ${width} x ${height} px; an image may be 8000 x 8000 px. Scale it down.`,
    );
  }
  return { mediaType, bytes: bytes.length, pages: null };
}

/**
 * Validates `uploads`. The result's `prepareAttachments` returns the `attach` commands for a task and a `store`
 * function that writes the files.
 */
export async function validateUploads(home: Home, uploads: FileUpload[] = []) {
  const files = await Promise.all(
    uploads.map(async ({ name, data }) => {
      const bytes = Buffer.from(data, "base64");
      return { name, content: bytes, details: await inspectAttachment(name, bytes) };
    }),
  );
  return {
    prepareAttachments(existing: Attachment[]) {
      const allAttachments = [...existing];
      const namedFiles = files.map(({ name, content, details }) => {
        const attachment = {
          name: createAttachmentName(
            name,
            allAttachments.map((existingAttachment) => existingAttachment.name),
          ),
          ...details,
        };
        allAttachments.push(attachment);
        return { attachment, content };
      });
      return {
        commands: namedFiles.map(({ attachment }): TaskCommand => ({ type: "attach", attachment })),
        store(task: Task) {
          for (const { attachment, content } of namedFiles)
            writeFile(home.getHistoryPath(task.id, "attachments", attachment.name), content);
        },
      };
    },
  };
}

export function readAttachment(home: Home, task: Task, name: string): Attachment & PromptFile {
  const attachment = task.attachments.find((candidate) => candidate.name === name);
  if (!attachment) throw new DomainError("not_found", `${task.id} has no attachment named ${name}.`);
  return { ...attachment, data: readFileSync(home.getHistoryPath(task.id, "attachments", name), "base64") };
}
