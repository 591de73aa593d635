export const TARGET_CHUNK_LENGTH = 2000;

const CODE_FENCE_PATTERN = /^\s*(`{3,}|~{3,})(.*)/;

/**
 * Splits long Markdown into chunks that render the same when parsed separately, so that only the last chunk of a
 * streaming message is parsed again. Splits occur after a blank line outside code blocks and do not move when text is
 * appended.
 */
export function splitMarkdown(text: string): string[] {
  // Do not split text with a link definition, which may be in a different chunk from its reference.
  if (text.length <= TARGET_CHUNK_LENGTH || /^ {0,3}\[[^\]\n]{1,200}\]:/m.test(text)) return [text];
  const chunks: string[] = [];
  let chunk = "";
  let openFence: string | null = null;
  let previousLine = "";
  for (const line of text.split(/(?<=\n)/)) {
    if (!openFence && chunk.length > TARGET_CHUNK_LENGTH && previousLine === "\n" && /^\S/.test(line)) {
      chunks.push(chunk);
      chunk = "";
    }
    chunk += line;
    previousLine = line;
    const [, marker, infoString = ""] = CODE_FENCE_PATTERN.exec(line) ?? [];
    if (!marker) continue;
    if (!openFence) openFence = infoString.includes("`") ? null : marker;
    else if (marker.startsWith(openFence) && !infoString.trim()) openFence = null;
  }
  return [...chunks, chunk];
}
