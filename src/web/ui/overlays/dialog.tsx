import clsx from "clsx";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { Button } from "../controls/button.tsx";

interface Props {
  title: string;
  /** Omits the heading and the padding. */
  isContentOnly?: boolean;
  wide?: boolean;
  /**
   * Positions the dialog higher and disables dismissal by an outside click, so that form input is not lost by accident.
   */
  isForm?: boolean;
  role?: "dialog" | "alertdialog";
  onClose(): void;
  children: ReactNode;
}

export function Dialog({ title, isContentOnly, wide, isForm, role, onClose, children }: Props) {
  return (
    <ModalOverlay
      isOpen
      isDismissable={!isForm}
      onOpenChange={onClose}
      className={clsx(
        "fixed inset-0 z-40 flex items-start justify-center overflow-y-auto bg-scrim p-3",
        isForm ? "md:pt-[6vh]" : "pt-[8vh] md:pt-[14vh] has-data-roomy:pt-3! md:has-data-roomy:pt-[4vh]!",
      )}
    >
      <Modal
        className={clsx(
          "floating w-full rounded-xl",
          // Expanded content sets `data-roomy` to widen the dialog.
          wide ? "max-w-2xl has-data-roomy:max-w-5xl" : "max-w-md",
          isForm && "max-h-full overflow-y-auto",
        )}
      >
        <AriaDialog role={role} aria-label={title} className={clsx("outline-none", !isContentOnly && "p-5")}>
          {!isContentOnly && (
            <div className="mb-3 flex items-start gap-3">
              <Heading level={2} className="wrap-anywhere flex-1 font-semibold text-base">
                {title}
              </Heading>
              <Button
                aria-label="Close"
                icon={X}
                variant="ghost"
                size="small"
                className="px-1!"
                onPress={onClose}
              />
            </div>
          )}
          {children}
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

interface DialogActionsProps {
  /** Focuses the Cancel button initially, so that Enter does not trigger a destructive action. */
  focusesCancel?: boolean;
  onCancel(): void;
  children: ReactNode;
}

export function DialogActions({ focusesCancel, onCancel, children }: DialogActionsProps) {
  return (
    <div className="mt-5 flex flex-wrap justify-end gap-2">
      <Button size="large" autoFocus={focusesCancel} onPress={onCancel}>
        Cancel
      </Button>
      {children}
    </div>
  );
}
