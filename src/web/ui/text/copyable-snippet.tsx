import { CodeBlock, CopyButton } from "./code-block.tsx";

/** Shows `text` in a code block with a copy button. */
export function CopyableSnippet({ label, hint, text }: { label: string; hint: string; text: string }) {
  return (
    <div className="grid grid-cols-1 gap-1">
      <div className="flex items-center justify-between gap-2">
        <p className="text-faint text-xs">{hint}</p>
        <CopyButton label={`Copy ${label}`} text={text} />
      </div>
      <CodeBlock>{text}</CodeBlock>
    </div>
  );
}
