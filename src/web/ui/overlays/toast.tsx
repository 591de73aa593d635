import { CircleAlert, CircleCheck, X } from "lucide-react";
import {
  Text,
  UNSTABLE_Toast as Toast,
  UNSTABLE_ToastContent as ToastContent,
  UNSTABLE_ToastQueue as ToastQueue,
  UNSTABLE_ToastRegion as ToastRegion,
} from "react-aria-components";
import { Button } from "../controls/button.tsx";
import { useShortcuts } from "../keyboard-shortcuts.tsx";
import { MessageText } from "../text/message-text.tsx";

export interface ToastData {
  text: string;
  isError?: boolean;
  action?: { label: string; run(): void };
}

const toastQueue = new ToastQueue<ToastData>({ maxVisibleToasts: 3 });

export function showToast(text: string, action?: ToastData["action"]): void {
  toastQueue.add({ text, action }, { timeout: action ? 10_000 : 5000 });
}

export function showErrorToast(text: string, action?: ToastData["action"]): void {
  toastQueue.add({ text, action, isError: true }, { timeout: 15_000 });
}

function runLatestUndo(): void {
  const latestToast = toastQueue.visibleToasts.find(({ content }) => content.action?.label === "Undo");
  if (!latestToast) return;
  toastQueue.close(latestToast.key);
  latestToast.content.action?.run();
}

export function ToastHost() {
  useShortcuts({ z: runLatestUndo });
  return (
    <ToastRegion
      queue={toastQueue}
      className="fixed bottom-16 left-3 z-50 flex w-[min(24rem,100vw-1.5rem)] flex-col-reverse gap-2 outline-none md:bottom-5 md:left-20"
    >
      {({ toast: queuedToast }) => (
        <Toast toast={queuedToast} className="floating flex items-start gap-2 p-2.5 pl-3">
          {queuedToast.content.isError ? (
            <CircleAlert className="mt-1.25 text-bad" />
          ) : (
            <CircleCheck className="mt-1.25 text-good" />
          )}
          <ToastContent className="max-h-60 min-w-0 flex-1 overflow-y-auto py-0.5">
            <Text slot="title">
              <MessageText text={queuedToast.content.text} />
            </Text>
          </ToastContent>
          {queuedToast.content.action && (
            <Button
              slot="close"
              aria-label={queuedToast.content.action.label}
              size="small"
              onPress={queuedToast.content.action.run}
            >
              {queuedToast.content.action.label}
            </Button>
          )}
          <Button slot="close" icon={X} variant="ghost" size="small" className="px-1!" />
        </Toast>
      )}
    </ToastRegion>
  );
}
