import type { ReactNode } from "react";
import { MessageText } from "../text/message-text.tsx";

export function PageSection({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section aria-label={title}>
      <div className="mb-2 flex min-h-7 items-center justify-between gap-3">
        <h2 className="truncate font-semibold">{title}</h2>
        {action}
      </div>
      <div className="card divide-y">{children}</div>
    </section>
  );
}

/**
 * Renders a setting's label on the left and its control on the right. On phones, a path or command input wraps below
 * the label.
 */
export function SettingRow({ label, hint, children }: { label: string; hint?: string; children: ReactNode }) {
  return (
    <div className="flex items-center justify-between gap-x-4 gap-y-2 px-4 py-3 max-sm:has-[input.font-mono]:flex-wrap">
      <div className="min-w-0">
        <p className="font-medium">{label}</p>
        {hint && (
          <p className="text-faint text-xs">
            <MessageText text={hint} />
          </p>
        )}
      </div>
      <div className="flex max-w-1/2 shrink-0 justify-end max-sm:has-[input.font-mono]:min-w-full max-sm:has-[input.font-mono]:*:w-full">
        {children}
      </div>
    </div>
  );
}
