/** Adds and removes the leading apostrophe that makes a spreadsheet treat a cell as text. */

/** Matches a formula, or text that a spreadsheet would convert to a number, date or boolean. */
const NEEDS_ESCAPE_PATTERN =
  /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠]|\s*[$€£(]?\.?\d[\d\s.,:/%)eE+-]*$|\s*(?:true|false)\s*$)/i;

export function escapeCell(text: string): string {
  return NEEDS_ESCAPE_PATTERN.test(text) ? `'${text}` : text;
}

export function unescapeCell(cell: string): string {
  return cell.startsWith("'") && NEEDS_ESCAPE_PATTERN.test(cell) ? cell.slice(1) : cell;
}

/**
 * Unescapes a cell of a Linear export. Linear escapes more characters than `escapeCell`, including the `>` of a block
 * quote.
 */
export function unescapeLinearCell(cell: string): string {
  return cell.replace(/^'(?=[-+=@<>＜＝＞≠≤≥±×÷∏∑√])/, "");
}
