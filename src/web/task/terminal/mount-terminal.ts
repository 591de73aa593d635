/** Connects xterm.js to a task's shell over a WebSocket. Loaded only when a terminal is shown. */
import "@xterm/xterm/css/xterm.css";
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import { DomainError } from "../../../core/errors/domain-error.ts";
import { apiClient } from "../../api/session.ts";
import { formatApiError } from "../../ui/text/format-api-error.ts";

const RECONNECT_DELAY_MS = 1000;
const SHELL_EXITED_CLOSE_CODE = 1000;

interface TerminalCallbacks {
  onError(errorMessage: string | null): void;
  onFocusExit(): void;
}

/**
 * Mounts the terminal of task `id` in `container`. Returns a cleanup function that disposes of the terminal but leaves
 * the shell running.
 */
export function mountTerminal(
  id: string,
  container: HTMLElement,
  { onError, onFocusExit }: TerminalCallbacks,
): () => void {
  const terminal = new Terminal({
    fontFamily: '"JetBrains Mono", ui-monospace, monospace',
    fontSize: 12,
    scrollback: 5000,
    screenReaderMode: true,
    theme: { background: "#111214", foreground: "#ededf0" },
  });
  const fitAddon = new FitAddon();
  let socket: WebSocket | undefined;
  let isClosed = false;
  // Replayed output can contain terminal queries, so input is dropped during replay to avoid sending their responses
  // twice.
  let isReplaying = true;
  const sendMessage = (message: object) =>
    socket?.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
  const sendSize = () => sendMessage({ columns: terminal.cols, rows: terminal.rows });

  async function connectSocket(): Promise<void> {
    const scheduleReconnect = () => setTimeout(() => isClosed || connectSocket(), RECONNECT_DELAY_MS);
    try {
      const { path } = await apiClient.call("terminal.ticket", { id });
      if (isClosed) return;
      socket = new WebSocket(location.origin.replace(/^http/, "ws") + path);
    } catch (error) {
      onError(formatApiError(error));
      if (!(error instanceof DomainError)) scheduleReconnect();
      return;
    }
    let isFirstMessage = true;
    isReplaying = true;
    socket.onopen = () => {
      onError(null);
      terminal.reset();
      sendSize();
    };
    socket.onmessage = ({ data }) => {
      terminal.write(
        data,
        isFirstMessage
          ? () => {
              isReplaying = false;
              container.dataset.ready = "";
            }
          : undefined,
      );
      isFirstMessage = false;
    };
    socket.onclose = ({ code }) => code !== SHELL_EXITED_CLOSE_CODE && scheduleReconnect();
  }

  terminal.loadAddon(fitAddon);
  terminal.open(container);
  terminal.onData((input) => isReplaying || sendMessage({ input }));
  terminal.onResize(sendSize);
  terminal.attachCustomKeyEventHandler(({ key, shiftKey }) => {
    if (key === "Escape" && shiftKey) onFocusExit();
    return !(key === "Escape" && shiftKey);
  });
  const observer = new ResizeObserver(() => fitAddon.fit());
  observer.observe(container);
  terminal.focus();
  void connectSocket();
  return () => {
    isClosed = true;
    observer.disconnect();
    socket?.close();
    terminal.dispose();
  };
}
