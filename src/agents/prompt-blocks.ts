import type { ContentBlock, PromptCapabilities } from "@agentclientprotocol/sdk/unstable";
import { extractPdfText } from "./pdf.ts";

export interface PromptFile {
  name: string;
  mediaType: string;
  /** The file content, base64-encoded. */
  data: string;
}

export interface AgentPrompt {
  text: string;
  files: PromptFile[];
}

async function toContentBlock(
  file: PromptFile,
  capabilities: PromptCapabilities,
  supportsPdf: boolean,
): Promise<ContentBlock> {
  const { name, mediaType: mimeType, data } = file;
  if (mimeType !== "application/pdf") {
    if (capabilities.image) return { type: "image", mimeType, data };
    return { type: "text", text: `The image @${name} cannot be shown to you. Say so if you need it.` };
  }
  if (supportsPdf && capabilities.embeddedContext) {
    return {
      type: "resource",
      resource: { uri: `attachment:///${encodeURIComponent(name)}`, mimeType, blob: data },
    };
  }
  return {
    type: "text",
    text: `The text of @${name}:\n\n${await extractPdfText(Buffer.from(data, "base64"))}`,
  };
}

export async function toContentBlocks(
  prompt: AgentPrompt,
  capabilities: PromptCapabilities,
  supportsPdf: boolean,
): Promise<ContentBlock[]> {
  const files = await Promise.all(
    prompt.files.map((file) => toContentBlock(file, capabilities, supportsPdf)),
  );
  return [{ type: "text", text: prompt.text }, ...files];
}
