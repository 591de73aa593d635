/** Web worker for syntax highlighting, so that a long file does not block scrolling. */
import { common, createLowlight } from "lowlight";

/** A substring of a line and its highlight.js class name. */
export type SyntaxToken = [text: string, className: string];

export interface HighlightRequest {
  id: number;
  language: string;
  texts: string[];
}

export interface HighlightResult {
  id: number;
  /** Tokens by text, then by line. Empty if the language is not registered. */
  texts: SyntaxToken[][][];
}

const lowlight = createLowlight(common);
type SyntaxNode = ReturnType<typeof lowlight.highlight>["children"][number];

function splitIntoLines(nodes: SyntaxNode[], className = "", lines: SyntaxToken[][] = [[]]): SyntaxToken[][] {
  for (const node of nodes) {
    if (node.type === "element")
      splitIntoLines(node.children, [node.properties.className].flat().join(" "), lines);
    if (node.type !== "text") continue;
    for (const [index, text] of node.value.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1)?.push([text, className]);
    }
  }
  return lines;
}

addEventListener("message", ({ data: { id, language, texts } }: MessageEvent<HighlightRequest>) => {
  const supportedTexts = lowlight.registered(language) ? texts : [];
  postMessage({
    id,
    texts: supportedTexts.map((text) => splitIntoLines(lowlight.highlight(language, text).children)),
  } satisfies HighlightResult);
});
