import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { ErrorBoundary } from "../error-boundary.tsx";
import { CodeBlock } from "./code-block.tsx";
import "./markdown.css";

/** Parse time is linear in the text's length, so longer text is rendered as plain text. */
export const MAX_MARKDOWN_LENGTH = 50_000;

/** Limit per paragraph. Matching emphasis delimiters takes time quadratic in their count. */
const MAX_EMPHASIS_DELIMITER_COUNT = 2000;

function isWithinParseLimits(text: string): boolean {
  if (text.length <= MAX_EMPHASIS_DELIMITER_COUNT) return true;
  const countDelimiters = (paragraph: string) => paragraph.match(/[*_~]/g)?.length ?? 0;
  return (
    text.length <= MAX_MARKDOWN_LENGTH &&
    text.split(/\n\r?\n/).every((part) => countDelimiters(part) <= MAX_EMPHASIS_DELIMITER_COUNT)
  );
}

const Heading: Components["h1"] = ({ node, children }) => (
  <p data-heading={node?.tagName} className="font-semibold">
    {children}
  </p>
);

/**
 * Renders text instead of an image. Loading the image would reveal to its host that the text was read, and could
 * exfiltrate data.
 */
export function ImagePlaceholder({ src, alt }: { src: string; alt: string }) {
  return <span className="text-faint">[Image: {alt || src}]</span>;
}

const DEFAULT_COMPONENTS: Components = {
  // Render headings as paragraphs, to keep them out of the page's heading outline.
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, Heading])),
  a: ({ href = "", children }) =>
    /^(https?|mailto):/i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
        {children}
      </a>
    ) : (
      children
    ),
  img: ({ src, alt = "" }) => <ImagePlaceholder src={String(src)} alt={alt} />,
  input: ({ checked }) => (
    <input type="checkbox" aria-label={checked ? "Done" : "Not done"} checked={checked} disabled />
  ),
  pre: ({ children }) => <CodeBlock>{children}</CodeBlock>,
};

interface MarkdownNode {
  type: string;
  value?: string;
  children?: MarkdownNode[];
  position?: { start: { offset?: number }; end: { offset?: number } };
}

/**
 * Remark plugin that displays link and footnote definitions verbatim. They are normally not rendered, but an agent
 * reads them.
 */
function remarkShowDefinitions() {
  return function visitNode(node: MarkdownNode, source: { toString(): string }): void {
    node.children &&= node.children.flatMap((child) => {
      visitNode(child, source);
      if (child.type !== "definition" && child.type !== "footnoteDefinition") return child;
      const value = String(source).slice(child.position?.start.offset, child.position?.end.offset);
      return [child, { type: "paragraph", children: [{ type: "text", value }] }];
    });
  };
}

interface Props {
  text: string;
  /** Overrides `DEFAULT_COMPONENTS`, for a document whose links or images can be resolved. */
  components?: Components;
}

/** Renders `text` as Markdown. Embedded HTML is escaped. */
export const Markdown = memo(function Markdown({ text, components }: Props) {
  const plainText = <CodeBlock>{text}</CodeBlock>;
  if (!isWithinParseLimits(text)) return plainText;

  return (
    <ErrorBoundary resetKey={text} fallback={plainText}>
      <div className="markdown">
        <ReactMarkdown
          remarkPlugins={[remarkGfm, remarkShowDefinitions]}
          components={{ ...DEFAULT_COMPONENTS, ...components }}
        >
          {text}
        </ReactMarkdown>
      </div>
    </ErrorBoundary>
  );
});
