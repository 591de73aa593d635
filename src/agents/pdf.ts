/** Opens `bytes` as a PDF for the duration of `callback`. Imports `unpdf` lazily because the library is large. */
async function withPdf<Result>(
  bytes: Uint8Array,
  callback: (library: typeof import("unpdf"), pdf: Pdf) => Promise<Result>,
) {
  const library = await import("unpdf");
  const pdf = await library.getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    return await callback(library, pdf);
  } finally {
    await pdf.loadingTask.destroy();
  }
}

type Pdf = Awaited<ReturnType<typeof import("unpdf").getDocumentProxy>>;

export function countPdfPages(bytes: Uint8Array): Promise<number> {
  return withPdf(bytes, async (_, pdf) => pdf.numPages);
}

export function extractPdfText(bytes: Uint8Array): Promise<string> {
  return withPdf(bytes, async (library, pdf) => {
    const text = (await library.extractText(pdf)).text.join("\n\n");
    return text.trim() || "(It holds no text; it may be a scan.)";
  });
}
