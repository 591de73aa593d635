import { memo, useState } from "react";
import { Button } from "../../ui/controls/button.tsx";
import { MAX_MARKDOWN_LENGTH, Markdown } from "../../ui/text/markdown.tsx";
import { VerbatimText } from "../../ui/text/message-text.tsx";
import { splitMarkdown, TARGET_CHUNK_LENGTH } from "./markdown-chunks.ts";

const INITIAL_VISIBLE_LENGTH = 4000;
const MAX_STREAMING_CHUNK_LENGTH = 2 * TARGET_CHUNK_LENGTH;

/** Renders the end of a `text` that is too long to parse as Markdown. A button reveals earlier text. */
function LongMessage({ text }: { text: string }) {
  const [length, setLength] = useState(INITIAL_VISIBLE_LENGTH);
  return (
    <>
      {text.length > length && (
        <Button size="small" className="justify-self-center" onPress={() => setLength(length * 4)}>
          Show more of this message
        </Button>
      )}
      <VerbatimText text={text.slice(-length)} />
    </>
  );
}

export const AgentMessage = memo(function AgentMessage({
  text,
  isStreaming,
}: {
  text: string;
  isStreaming: boolean;
}) {
  if (text.length > MAX_MARKDOWN_LENGTH) return <LongMessage text={text} />;
  return splitMarkdown(text).map((chunk, index, { length }) =>
    isStreaming && index === length - 1 && chunk.length > MAX_STREAMING_CHUNK_LENGTH ? (
      <LongMessage key={index} text={chunk} />
    ) : (
      <Markdown key={index} text={chunk} />
    ),
  );
});
