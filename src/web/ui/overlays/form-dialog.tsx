import type { ReactNode } from "react";
import { Button } from "../controls/button.tsx";
import { ErrorMessage } from "../text/message-text.tsx";
import { Dialog, DialogActions } from "./dialog.tsx";

interface Props {
  title: string;
  submitLabel: string;
  wide?: boolean;
  isReady?: boolean;
  /** State of the request, as returned by `useCommandSender`. */
  sender: { pending: string | null; error: string | null };
  /** The dialog closes if the promise resolves to a truthy value. */
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

export function FormDialog({
  title,
  submitLabel,
  wide,
  isReady = true,
  sender,
  onSubmit,
  onClose,
  children,
}: Props) {
  return (
    <Dialog isForm title={title} wide={wide} onClose={onClose}>
      <form
        onSubmit={async (event) => {
          event.preventDefault();
          if (isReady && (await onSubmit())) onClose();
        }}
      >
        <div className="grid grid-cols-1 gap-3.5">
          {children}
          <ErrorMessage text={sender.error} />
        </div>
        <DialogActions onCancel={onClose}>
          <Button
            size="large"
            type="submit"
            variant="primary"
            isDisabled={!isReady}
            isPending={sender.pending !== null}
          >
            {submitLabel}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
