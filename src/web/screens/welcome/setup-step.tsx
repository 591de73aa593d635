import clsx from "clsx";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../ui/controls/button.tsx";

interface SetupStepProps {
  stepNumber: number;
  currentStep: number;
  title: string;
  /** Describes the step or, once the step is complete, the selected value. */
  text: string;
  /** Called to reopen the step after it is complete. */
  onChange?(): void;
  children: ReactNode;
}

export function SetupStep({ stepNumber, currentStep, title, text, onChange, children }: SetupStepProps) {
  const isCurrent = stepNumber === currentStep;
  return (
    <li
      aria-current={isCurrent ? "step" : undefined}
      className="group relative flex gap-3 pb-7 last:pb-0 md:gap-4"
    >
      <span className="absolute top-8 bottom-2 left-3 border-l group-last:hidden" />
      <span
        className={clsx(
          "grid size-6 shrink-0 place-items-center rounded-full font-medium text-xs",
          isCurrent ? "bg-accent text-white" : "border border-edge text-faint",
        )}
      >
        {stepNumber < currentStep ? <Check aria-label="Done" className="text-good" /> : stepNumber}
      </span>
      <div className="min-w-0 flex-1">
        <h2 className={clsx("font-semibold text-base/6", !isCurrent && "text-soft")}>{title}</h2>
        <p className="wrap-anywhere text-faint">{text}</p>
        {isCurrent && <div className="mt-3">{children}</div>}
      </div>
      {stepNumber < currentStep && onChange && (
        <Button variant="ghost" aria-label={`Change: ${title}`} onPress={onChange}>
          Change
        </Button>
      )}
    </li>
  );
}
