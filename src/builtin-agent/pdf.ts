import { getErrorMessage } from "../core/errors/domain-error.ts";

export async function readPdfText(name: string, bytes: Uint8Array): Promise<string> {
  const { extractText, getDocumentProxy } = await import("unpdf");
  try {
    // Verbosity 0 keeps parser warnings off stdout, which is reserved for ACP messages.
    const document = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    const { text: pages } = await extractText(document);
    return pages.join("\n\n").trim() || "[This PDF holds no text. It may be a scan.]";
  } catch (error) {
    throw new Error(
      `Cannot read the PDF ${name} (${getErrorMessage(error)}). Use an undamaged copy with no password.`,
    );
  }
}
