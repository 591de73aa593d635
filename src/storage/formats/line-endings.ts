const BOM = "\uFEFF";

export function normalizeLineEndings(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** Applies `edit` to `original` as LF text, then restores the byte order mark and each line's original ending. */
export function editPreservingLineEndings(original: string, edit: (text: string) => string): string {
  const edited = edit(normalizeLineEndings(original));
  const bom = original.startsWith(BOM) ? BOM : "";
  if (!original.includes("\r")) return bom + edited;

  const lines = [...original.slice(bom.length).matchAll(/([^\r\n]*)(\r\n?|\n)/gy)];
  const linesByContent = Map.groupBy(lines.toReversed(), (line) => line[1]);
  const defaultEnding = lines[0]?.[2] ?? "\n";
  const restoreEnding = (_: string, content: string) =>
    content + (linesByContent.get(content)?.pop()?.[2] ?? defaultEnding);
  return bom + edited.replace(/([^\n]*)\n/gy, restoreEnding);
}
