/**
 * Removes the middle of `text` if it exceeds `maxLength`. The start of a command's output identifies the command, and
 * the end shows the result.
 */
export function truncateMiddle(text: string, maxLength = 40_000): string {
  const buffer = new TruncatingBuffer(maxLength);
  buffer.add(text);
  return buffer.toString();
}

/** The streaming form of `truncateMiddle`: accepts text in chunks and uses bounded memory. */
export class TruncatingBuffer {
  readonly #half: number;
  #head = "";
  #tail = "";
  #length = 0;

  constructor(maxLength: number) {
    this.#half = Math.ceil(maxLength / 2);
  }

  add(chunk: string): void {
    const headCapacity = this.#half - this.#head.length;
    this.#head += chunk.slice(0, headCapacity);
    this.#tail = (this.#tail + chunk.slice(headCapacity)).slice(-this.#half);
    this.#length += chunk.length;
  }

  toString(): string {
    const omittedLength = this.#length - this.#head.length - this.#tail.length;
    const omissionMarker = omittedLength > 0 ? `\n[... ${omittedLength} characters left out ...]\n` : "";
    // Truncation can split a surrogate pair, and providers reject a request that contains a lone surrogate.
    return (this.#head + omissionMarker + this.#tail).toWellFormed();
  }
}

export function formatTruncatedList(names: string[]): string {
  return names.slice(0, 10).join(", ") + (names.length > 10 ? ` and ${names.length - 10} more` : "");
}
