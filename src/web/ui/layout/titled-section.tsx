import type { ReactNode } from "react";

export function TitledSection({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <h3 className="font-medium">{title}</h3>
      {children}
    </div>
  );
}
