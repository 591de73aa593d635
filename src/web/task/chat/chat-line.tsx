import {
  Brain,
  FilePen,
  FileText,
  Globe,
  type LucideIcon,
  Search,
  SendHorizontal,
  SquareTerminal,
  Trash2,
  Wrench,
} from "lucide-react";
import { memo } from "react";
import type { ToolCall, TranscriptLine } from "../../../core/history/transcript.ts";
import { Spinner } from "../../ui/controls/button.tsx";
import { CodeBlock, Disclosure } from "../../ui/text/code-block.tsx";
import { escapeInvisibleCharacters, toSingleLine } from "../../ui/text/escaped-text.tsx";
import { EditDiffList } from "../diff/edit-diff-list.tsx";
import { stripDirectoryPrefix } from "../labels.ts";
import { AgentMessage } from "./agent-message.tsx";

const TOOL_ICONS: Record<string, LucideIcon> = {
  read: FileText,
  edit: FilePen,
  delete: Trash2,
  execute: SquareTerminal,
  search: Search,
  fetch: Globe,
  think: Brain,
};

const MAX_EXPANDED_EDIT_LENGTH = 1200;

interface RunContext {
  /** Whether the run that produced the line is still in progress. */
  isLive: boolean;
  worktree: string | null;
}

function ToolCallLine({ call, isLive, worktree }: { call: ToolCall } & RunContext) {
  const { kind, status, command, paths, output } = call;
  const title = stripDirectoryPrefix(worktree, call.title);
  const edits = call.edits.map((edit) => ({ ...edit, path: stripDirectoryPrefix(worktree, edit.path) }));
  const Icon = TOOL_ICONS[kind] ?? Wrench;
  const summary = (
    <>
      {isLive && status === "in_progress" ? <Spinner /> : <Icon />}
      <span className={`truncate text-xs ${command ? "font-mono" : ""}`}>
        {toSingleLine(command ?? title)}
      </span>
      {status === "failed" && <span className="text-bad text-xs">Failed</span>}
    </>
  );
  if (!command && !output && edits.length + paths.length === 0) {
    return <p className="flex min-h-6 items-center gap-2 text-faint">{summary}</p>;
  }
  const editLength = edits.reduce((sum, edit) => sum + edit.newText.length + (edit.oldText?.length ?? 0), 0);
  const text = [
    command ? `$ ${escapeInvisibleCharacters(command)}` : edits.length === 0 && paths.join("\n"),
    output,
  ]
    .filter(Boolean)
    .join("\n");
  return (
    <Disclosure
      summary={summary}
      defaultOpen={status === "completed" && editLength > 0 && editLength < MAX_EXPANDED_EDIT_LENGTH}
    >
      <EditDiffList edits={edits} />
      {text && <CodeBlock>{text}</CodeBlock>}
    </Disclosure>
  );
}

function CollapsibleText({ icon: Icon, label, text }: { icon: LucideIcon; label: string; text: string }) {
  return (
    <Disclosure
      className="text-xs"
      summary={
        <>
          <Icon />
          {label}
        </>
      }
    >
      <p className="wrap-anywhere ml-1.5 whitespace-pre-wrap border-l pl-3.5 text-soft text-xs/5">{text}</p>
    </Disclosure>
  );
}

interface Props extends RunContext {
  line: TranscriptLine;
  isLast?: boolean;
}

/** Renders one entry of a run's transcript: agent text, a tool call, a thought or a prompt. */
export const ChatLine = memo(function ChatLine({ line, isLast = false, ...context }: Props) {
  if (line.type === "text") return <AgentMessage text={line.text} isStreaming={isLast && context.isLive} />;
  return (
    <div className="-my-0.5">
      {line.type === "tool" && <ToolCallLine call={line} {...context} />}
      {line.type === "thought" && <CollapsibleText icon={Brain} label="Thought" text={line.text} />}
      {line.type === "prompt" && (
        <CollapsibleText icon={SendHorizontal} label="Sent to the agent" text={line.text} />
      )}
    </div>
  );
});
