import type { ReactNode } from "react";
import { useStatus } from "../api/queries.ts";
import { MessageText } from "../ui/text/message-text.tsx";

/** Sets the document title, prefixed with the number of open asks so that the count is visible on a background tab. */
export function PageTitle({ title }: { title: string }) {
  const askCount = useStatus()?.asks;
  return <title>{`${askCount ? `(${askCount}) ` : ""}${title} · Mission Control`}</title>;
}

interface PageLayoutProps {
  title: string;
  text: string;
  action?: ReactNode;
  children: ReactNode;
}

/** Layout for a single-column scrolling screen with a title and a description. */
export function PageLayout({ title, text, action, children }: PageLayoutProps) {
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <PageTitle title={title} />
      <div className="mx-auto grid max-w-3xl grid-cols-1 gap-6 px-4 py-6 md:px-8 md:py-10">
        <div className="flex items-start gap-4">
          <div className="min-w-0 flex-1">
            <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
            <p className="mt-1 text-faint">
              <MessageText text={text} />
            </p>
          </div>
          {action}
        </div>
        {children}
      </div>
    </div>
  );
}
