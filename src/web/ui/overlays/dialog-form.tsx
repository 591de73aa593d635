import type { ReactNode } from "react";
import { Button } from "../controls/button.tsx";
import { ErrorMessage } from "../text/message-text.tsx";
import { DialogActions } from "./dialog.tsx";

interface Props {
  submitLabel: string;
  isPending: boolean;
  error: string | null;
  onSubmit(): void;
  onCancel(): void;
  children: ReactNode;
}

/** Form layout for a dialog: the fields, an error message, and the submit and cancel buttons. */
export function DialogForm({ submitLabel, isPending, error, onSubmit, onCancel, children }: Props) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <div className="grid grid-cols-1 gap-3">
        {children}
        <ErrorMessage text={error} />
      </div>
      <DialogActions onCancel={onCancel}>
        <Button type="submit" size="large" variant="primary" isPending={isPending}>
          {submitLabel}
        </Button>
      </DialogActions>
    </form>
  );
}
