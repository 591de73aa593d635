import { SquareTerminal, Undo2, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { TerminalView } from "../../../contract/operations/fleets.ts";
import type { Card } from "../../../contract/views/tasks.ts";
import { isInProgressStatus } from "../../../core/task/vocabulary.ts";
import { useApi } from "../../api/queries.ts";
import { useCommandSender } from "../../api/send-command.ts";
import { Button } from "../../ui/controls/button.tsx";
import { ShortcutKeys } from "../../ui/keyboard-shortcuts.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { LoadingSkeleton } from "../../ui/layout/loading-skeleton.tsx";
import { showErrorToast } from "../../ui/overlays/toast.tsx";
import { formatApiError } from "../../ui/text/format-api-error.ts";
import { ErrorMessage } from "../../ui/text/message-text.tsx";

/** Returns the open terminal of task `id`, null if there is none, or undefined while loading. */
export function useTaskTerminal(id: string): TerminalView | null | undefined {
  const terminals = useApi("terminal.list", {}).data;
  return terminals && (terminals.items.find((terminal) => terminal.id === id) ?? null);
}

export function OpenTerminalButton({ card, variant }: { card: Card; variant?: "primary" | "ghost" }) {
  const { send, pending, error } = useCommandSender();
  useEffect(() => void (error && showErrorToast(error)), [error]);
  return (
    <Button
      size={variant === "primary" ? "medium" : "small"}
      variant={variant}
      icon={SquareTerminal}
      isDisabled={!card.worktree}
      isPending={pending !== null}
      onPress={() => send("terminal.open", { id: card.id })}
    >
      {isInProgressStatus(card.status) ? "Take over" : "Open terminal"}
    </Button>
  );
}

export function TerminalSession({
  card,
  terminal: { id, isTakenOver, worker },
}: {
  card: Card;
  terminal: TerminalView;
}) {
  const containerRef = useRef<HTMLDivElement>(null);
  const toolbarRef = useRef<HTMLDivElement>(null);
  const [connectionError, setConnectionError] = useState<string | null>(null);
  const { send, pending, error } = useCommandSender();
  useEffect(() => {
    let disposeTerminal: (() => void) | null | undefined;
    const onFocusExit = () => toolbarRef.current?.querySelector("button")?.focus();
    import("./mount-terminal.ts").then(
      ({ mountTerminal }) => {
        if (disposeTerminal === undefined && containerRef.current)
          disposeTerminal = mountTerminal(id, containerRef.current, {
            onError: setConnectionError,
            onFocusExit,
          });
      },
      (importError) => setConnectionError(formatApiError(importError)),
    );
    return () => {
      disposeTerminal?.();
      disposeTerminal = null;
    };
  }, [id]);
  const isShared = !isTakenOver && isInProgressStatus(card.status);
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      {/* biome-ignore lint/a11y/noStaticElementInteractions: keys typed in the shell must not trigger the board's shortcuts */}
      <div className="min-h-0 flex-1 bg-[#111214] p-2" onKeyDown={(event) => event.stopPropagation()}>
        <div ref={containerRef} data-terminal className="size-full overflow-hidden" />
      </div>
      <div ref={toolbarRef} className="flex flex-wrap items-center gap-2 border-t px-3 py-1.5 text-xs">
        <p className="min-w-0 flex-1 text-faint">
          {isTakenOver && "Its agent is paused. "}
          {worker && `This shell is on ${worker}. `}
          {isShared && "Its agent works here too. "}
          <span className="max-sm:hidden">
            <ShortcutKeys keys="Shift Esc" /> leaves the terminal.
          </span>
        </p>
        {isShared && <OpenTerminalButton card={card} />}
        <Button
          size="small"
          variant={isTakenOver ? "primary" : "plain"}
          icon={isTakenOver ? Undo2 : X}
          isPending={pending !== null}
          onPress={() => send("terminal.close", { id })}
        >
          {isTakenOver ? "Hand back" : "Close terminal"}
        </Button>
        {(error ?? connectionError) && (
          <div className="basis-full">
            <ErrorMessage text={error ?? connectionError} />
          </div>
        )}
      </div>
    </div>
  );
}

/** Renders the Terminal tab of the task panel. */
export function TerminalTab({ task }: { task: Card }) {
  const terminal = useTaskTerminal(task.id);
  if (terminal === undefined) return <LoadingSkeleton />;
  if (terminal) return <TerminalSession card={task} terminal={terminal} />;
  if (!task.worktree)
    return <EmptyState icon={SquareTerminal} title="No worktree yet" text="It gets one when it starts." />;
  const text = isInProgressStatus(task.status)
    ? "Its agent pauses, and you get a shell in its worktree. When you hand it back, the agent is told what you changed."
    : "Get a shell in its worktree. What you change becomes part of its work.";
  return (
    <EmptyState icon={SquareTerminal} title="Work on it yourself" text={text}>
      <OpenTerminalButton card={task} variant="primary" />
    </EmptyState>
  );
}
