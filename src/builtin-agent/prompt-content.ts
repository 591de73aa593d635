import { basename } from "node:path";
import type { ContentBlock, EmbeddedResource } from "@agentclientprotocol/sdk/unstable";
import type { FilePart, ModelMessage, TextPart, UserModelMessage } from "ai";
import { readPdfText } from "./pdf.ts";
import type { ModelProvider } from "./providers.ts";

type MessagePart = TextPart | FilePart;

export async function toUserMessage(
  blocks: ContentBlock[],
  provider: ModelProvider,
): Promise<UserModelMessage> {
  const parts = await Promise.all(blocks.map((block) => toMessagePart(block, provider)));
  const content = parts.filter((part) => part.type !== "text" || part.text.trim());
  if (content.length === 0) throw new Error("The prompt is empty. Send some text or an attachment.");
  return { role: "user", content };
}

/**
 * Replaces the file parts of `message` with a placeholder. A file that the model rejects would otherwise fail every
 * later request.
 */
export function removeFileParts(message: ModelMessage): ModelMessage {
  if (message.role !== "user" || typeof message.content === "string") return message;
  const placeholder = createTextPart(
    "[An attachment was removed here, because the model refused the request that held it.]",
  );
  return { ...message, content: message.content.map((part) => (part.type === "file" ? placeholder : part)) };
}

async function toMessagePart(block: ContentBlock, provider: ModelProvider): Promise<MessagePart> {
  switch (block.type) {
    case "text":
      return createTextPart(block.text);
    case "image":
      return createFilePart(block.mimeType, block.data);
    case "resource_link":
      return createTextPart(`[Attached: ${block.name}, at ${block.uri}]`);
    case "resource":
      return toResourcePart(block.resource, provider);
    default:
      throw new Error(`The built-in agent cannot take ${block.type}. Send text, an image or a PDF.`);
  }
}

async function toResourcePart(
  resource: EmbeddedResource["resource"],
  provider: ModelProvider,
): Promise<MessagePart> {
  const { uri, mimeType } = resource;
  const createAttachmentPart = (content: string) =>
    createTextPart(`<attachment uri=${JSON.stringify(uri)}>\n${content}\n</attachment>`);
  if ("text" in resource) return createAttachmentPart(resource.text);
  if (mimeType?.startsWith("image/")) return createFilePart(mimeType, resource.blob);
  if (mimeType !== "application/pdf")
    return createAttachmentPart(`[A file of type ${mimeType ?? "unknown"}, not shown.]`);
  if (provider.supportsPdf) return { ...createFilePart(mimeType, resource.blob), filename: basename(uri) };
  return createAttachmentPart(await readPdfText(uri, Buffer.from(resource.blob, "base64")));
}

function createTextPart(content: string): TextPart {
  return { type: "text", text: content };
}

function createFilePart(mediaType: string, base64: string): FilePart {
  return { type: "file", mediaType, data: { type: "data", data: base64 } };
}
