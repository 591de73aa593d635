import { CircleAlert } from "lucide-react";

/** Renders plain `text` with backtick-delimited spans as inline code, the format of the server's messages. */
export function MessageText({ text }: { text: string }) {
  return (
    <span className="wrap-anywhere whitespace-pre-line">
      {text.split(/`([^`\n]+)`/).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <code key={index} className="rounded bg-wash px-1 py-px font-mono text-[0.92em]">
            {part}
          </code>
        ),
      )}
    </span>
  );
}

export function ErrorMessage({ text }: { text: string | null }) {
  if (!text) return null;
  return (
    <p role="alert" className="flex gap-1.5 text-bad">
      <CircleAlert className="mt-0.75" />
      <MessageText text={text} />
    </p>
  );
}

/** Renders user-written `text` exactly as the agent receives it, without interpreting any markup. */
export function VerbatimText({ text }: { text: string }) {
  return <p className="wrap-anywhere whitespace-pre-wrap leading-[1.6]">{text}</p>;
}
