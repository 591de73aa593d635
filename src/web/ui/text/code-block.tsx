import clsx from "clsx";
import { Check, ChevronRight, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "../controls/button.tsx";

/** Renders preformatted text, such as a command or its output. */
export function CodeBlock({ children }: { children: ReactNode }) {
  return (
    <pre
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must be able to scroll it
      tabIndex={0}
      className="wrap-anywhere max-h-72 overflow-y-auto whitespace-pre-wrap rounded-md border bg-well px-2.5 py-2 font-mono text-ink text-xs/4.5"
    >
      {children}
    </pre>
  );
}

export function CopyButton({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState(false);
  return (
    <IconButton
      size="small"
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      onPress={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
      onBlur={() => setCopied(false)}
    />
  );
}

interface DisclosureProps {
  summary: ReactNode;
  defaultOpen?: boolean;
  className?: string;
  children: ReactNode;
}

/** A collapsible section. `children` are rendered only while it is expanded. */
export function Disclosure({ summary, defaultOpen = false, className, children }: DisclosureProps) {
  const [openOverride, setOpenOverride] = useState<boolean | null>(null);
  const isOpen = openOverride ?? defaultOpen;
  return (
    <div className="min-w-0">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpenOverride(!isOpen)}
        className={clsx(
          "flex min-h-6 w-full items-center gap-2 rounded text-left text-faint hover:text-ink",
          className,
        )}
      >
        {summary}
        <ChevronRight className={clsx("size-3 transition-transform", isOpen && "rotate-90")} />
      </button>
      {isOpen && <div className="mt-1.5 grid grid-cols-1 gap-2">{children}</div>}
    </div>
  );
}
