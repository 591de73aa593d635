/** A shell process and its attached viewers. Recent output is buffered, so that a reloaded page can replay it. */
import type { Pty, PtyListener } from "../../runner/terminal.ts";

const SCROLLBACK_LENGTH = 200_000;

interface TerminalViewer {
  write(text: string): void;
  close(): void;
}

export class ShellSession {
  readonly pty: Promise<Pty>;
  private readonly viewers = new Set<TerminalViewer>();
  private output = "";

  constructor(open: (listener: PtyListener) => Promise<Pty>, onExit: () => void) {
    this.pty = open({
      onOutput: (text) => {
        this.output += text;
        if (this.output.length > 2 * SCROLLBACK_LENGTH) this.output = this.output.slice(-SCROLLBACK_LENGTH);
        for (const viewer of this.viewers) viewer.write(text);
      },
      onExit,
    });
  }

  /** Replays the buffered output to `viewer` and subscribes it to new output. Returns an unsubscribe function. */
  attachViewer(viewer: TerminalViewer): () => void {
    viewer.write(this.output);
    this.viewers.add(viewer);
    return () => this.viewers.delete(viewer);
  }

  async terminate(): Promise<void> {
    for (const viewer of this.viewers) viewer.close();
    await (await this.pty.catch(() => null))?.terminate();
  }
}
