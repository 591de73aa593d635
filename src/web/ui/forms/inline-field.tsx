import type { ReactNode } from "react";

/** Form row with `label` on the left and the control on the right. */
export function InlineField({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: ReactNode;
}) {
  return (
    <div className="flex items-center justify-between gap-3">
      <div>
        <p className="font-medium">{label}</p>
        {hint && <p className="text-faint text-xs">{hint}</p>}
      </div>
      <div className="flex max-w-3/5 shrink-0">{children}</div>
    </div>
  );
}
