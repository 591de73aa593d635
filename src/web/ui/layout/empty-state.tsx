import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { MessageText } from "../text/message-text.tsx";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  text: string;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, text, children }: EmptyStateProps) {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center px-6 py-14 text-center">
      <span className="card mb-4 grid size-11 place-items-center rounded-xl text-faint">
        <Icon className="size-5" strokeWidth={1.6} />
      </span>
      <h2 className="font-semibold text-base">{title}</h2>
      <p className="mt-1 text-faint">
        <MessageText text={text} />
      </p>
      {children && <div className="mt-4 flex gap-2">{children}</div>}
    </div>
  );
}
